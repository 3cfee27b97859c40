import stringify from 'safe-stable-stringify'
import { isJsonObject, type Json, type JsonObject, listOf } from '../../base/content'
import { propertiesOf } from '../catalog'
import { type Alternative, alternativesOf, holdsType, isSame, TYPES } from './alternatives'
import { type Breaks, change, keywordChanges, type SchemaChange } from './keyword-changes'

type Schema = Json | undefined
type Compare = (before: Schema, after: Schema, path?: string) => SchemaChange[]

/** One definition may be used in very many places. Breaking changes are the last to be cut. */
const MOST_CHANGES = 200
const MOST_COMPARISONS = 50_000
/** Keywords whose effect is not worked out: any change of meaning in one may refuse a value. */
const CONDITIONS = ['not', 'if', 'then', 'else', 'contains', 'propertyNames', 'unevaluatedProperties']

const isStructural = ({ breaks }: SchemaChange) => breaks !== 'nobody'
const countBreaking = (changes: SchemaChange[], whom: Breaks) =>
  changes.filter(({ breaks }) => breaks === whom || breaks === 'both').length
const entriesOf = (value: Schema) => new Map(Object.entries(isJsonObject(value) ? value : {}))

/** A name that is required and not described takes any value. */
const fieldsOf = (schema: Alternative) =>
  new Map([
    ...listOf(schema.required).flatMap((name): [string, Json][] => (typeof name === 'string' ? [[name, {}]] : [])),
    ...Object.entries(propertiesOf(schema)),
  ])

function fieldChanges(before: Alternative, after: Alternative, compare: Compare): SchemaChange[] {
  const old = fieldsOf(before)
  const now = fieldsOf(after)
  const wasRequired = new Set(listOf(before.required))
  const isRequired = new Set(listOf(after.required))
  const added = new Set([...now.keys()].filter((name) => !old.has(name)))
  const isOneSwap = added.size === 1 && old.size === now.size
  const kept = [...old].flatMap(([name, schema]) => {
    const path = `.${name}`
    const isRenamedTo = (other: string) =>
      isOneSwap
        ? wasRequired.has(name) === isRequired.has(other) && !compare(schema, now.get(other)).some(isStructural)
        : isJsonObject(schema) && schema.description !== undefined && isSame(schema, now.get(other))
    if (!now.has(name)) {
      const renamed = [...added].find(isRenamedTo)
      if (renamed !== undefined) added.delete(renamed)
      return change('both', renamed === undefined ? 'is gone' : `is renamed to ${renamed}`, path)
    }
    const inner = compare(schema, now.get(name), path)
    if (wasRequired.has(name) === isRequired.has(name)) return inner
    const need = isRequired.has(name)
      ? change('senders', 'is now required', path)
      : change('readers', 'is now optional', path)
    return [need, ...inner]
  })
  const wasClosed = before.additionalProperties === false
  const gained = [...added].map((name) =>
    isRequired.has(name)
      ? change(wasClosed ? 'both' : 'senders', 'is new and required', `.${name}`)
      : change(wasClosed ? 'readers' : 'nobody', 'is new and optional', `.${name}`),
  )
  const others =
    wasClosed === (after.additionalProperties === false)
      ? compare(before.additionalProperties, after.additionalProperties, '.*')
      : [wasClosed ? change('readers', 'may now hold other fields') : change('senders', 'may hold no other fields now')]
  const named = ['patternProperties', 'dependentSchemas'].flatMap((key) => {
    const first = entriesOf(before[key])
    const second = entriesOf(after[key])
    const names = [...new Set([...first.keys(), ...second.keys()])]
    return names.flatMap((name) =>
      key === 'patternProperties'
        ? compare(
            first.get(name) ?? before.additionalProperties,
            second.get(name) ?? after.additionalProperties,
            `./${name}/`,
          )
        : compare(first.get(name), second.get(name)),
    )
  })
  return [...kept, ...gained, ...others, ...named]
}

function itemChanges(before: Alternative, after: Alternative, compare: Compare): SchemaChange[] {
  const partsOf = ({ items, prefixItems, additionalItems }: Alternative) =>
    Array.isArray(items) ? { first: items, rest: additionalItems } : { first: listOf(prefixItems), rest: items }
  const old = partsOf(before)
  const now = partsOf(after)
  const placed = Array.from({ length: Math.max(old.first.length, now.first.length) }, (_, place) =>
    compare(old.first[place] ?? old.rest, now.first[place] ?? now.rest, `[${place}]`),
  )
  return [...placed.flat(), ...compare(old.rest, now.rest, '[]')]
}

function conditionChanges(before: Alternative, after: Alternative, compare: Compare): SchemaChange[] {
  return CONDITIONS.flatMap((key) => {
    if (before[key] === undefined) return after[key] === undefined ? [] : change('senders', `has a new "${key}" rule`)
    if (after[key] === undefined) return change('readers', `has lost its "${key}" rule`)
    return compare(before[key], after[key]).some(isStructural) ? change('both', `has a changed "${key}" rule`) : []
  })
}

function typeWords(alternatives: Alternative[]): string {
  const types = [...new Set(alternatives.map(({ type }) => type))]
  return TYPES.every((type) => types.includes(type)) ? 'any type' : types.join(' or ') || 'nothing'
}

/** Each old alternative is held against the new one that refuses least of it. */
function unionChanges(before: Alternative[], after: Alternative[], compare: Compare): SchemaChange[] {
  const lacksType = (some: Alternative[], others: Alternative[]) =>
    some.some(({ type }) => !others.some((other) => holdsType(other.type, type)))
  const isNarrower = lacksType(before, after)
  const isWider = lacksType(after, before)
  const breaks = isNarrower && isWider ? 'both' : isNarrower ? 'senders' : 'readers'
  const retyped = isNarrower || isWider ? [change(breaks, `is now ${typeWords(after)} (was ${typeWords(before)})`)] : []
  const between = (old: Alternative, now: Alternative) => [
    ...keywordChanges(old, now),
    ...(old.type === 'object' ? fieldChanges(old, now, compare) : []),
    ...(old.type === 'array' ? itemChanges(old, now, compare) : []),
    ...conditionChanges(old, now, compare),
  ]
  const matched = new Set<Alternative>()
  const inner = before.flatMap((old) => {
    const candidates = after
      .filter(({ type }) => holdsType(type, old.type))
      .map((now) => ({ now, changes: between(old, now) }))
    const [best] = candidates.toSorted(
      (a, b) =>
        countBreaking(a.changes, 'senders') - countBreaking(b.changes, 'senders') ||
        a.changes.length - b.changes.length,
    )
    if (best) matched.add(best.now)
    return best?.changes ?? []
  })
  const wasAllowed = (now: Alternative) =>
    before.some((old) => holdsType(old.type, now.type) && countBreaking(between(old, now), 'readers') === 0)
  const hasNewForm = !isWider && after.some((now) => !matched.has(now) && !wasAllowed(now))
  const all = [...retyped, ...inner, ...(hasNewForm ? [change('readers', 'has a new alternative')] : [])]
  return [...new Map(all.map((each) => [`${each.path} ${each.says}`, each])).values()]
}

/** How the values that a JSON Schema allows have changed, at any depth and through references and unions. */
export function schemaChanges(beforeRoot: JsonObject, afterRoot: JsonObject): SchemaChange[] {
  const known = new Map<string, SchemaChange[]>()
  let comparisons = 0
  const compare: Compare = (before = true, after = true, path = '') => {
    if (typeof before === 'boolean' && before === after) return []
    if (++comparisons > MOST_COMPARISONS) throw new RangeError('The schemas take too many comparisons.')
    const key = stringify([before, after])
    if (!known.has(key)) {
      // A recursive schema meets this pair again, and is told of its changes only once.
      known.set(key, [])
      const found = unionChanges(alternativesOf(before, beforeRoot), alternativesOf(after, afterRoot), compare)
      known.set(key, found.toSorted((a, b) => Number(isStructural(b)) - Number(isStructural(a))).slice(0, MOST_CHANGES))
    }
    return (known.get(key) ?? []).map((found) => ({ ...found, path: path + found.path }))
  }
  if (isSame(beforeRoot, afterRoot)) return []
  try {
    const changes = compare(beforeRoot, afterRoot)
    return changes.length > 0 ? changes : [change('nobody', 'is written differently, and allows the same values')]
  } catch (error) {
    if (!(error instanceof RangeError)) throw error
    return [change('both', 'has changed, and is too intricate to compare')]
  }
}
