import stringify from 'safe-stable-stringify'
import { type Json, listOf } from '../../base/content'
import { preview } from '../../base/format'
import { type Alternative, isSame } from './alternatives'

/** A narrower schema breaks those who send values, and a wider one those who read them. */
export type Breaks = 'senders' | 'readers' | 'both' | 'nobody'

export interface SchemaChange {
  /** From the schema's root, such as `.edits[].oldText`. */
  path: string
  /** What follows the path in a sentence. */
  says: string
  breaks: Breaks
  /** Set if only a text changed. */
  wording?: { before: string; after: string }
}

export const change = (breaks: Breaks, says: string, path = ''): SchemaChange => ({ path, says, breaks })

const shown = (...values: Json[]) => preview(values.map((value) => stringify(value)).join(', '), 120)

function enumChanges({ enum: before }: Alternative, { enum: after }: Alternative): SchemaChange[] {
  if (!after) return before ? [change('readers', 'is no longer limited to a list of values')] : []
  if (!before) return [change('senders', `is now limited to ${shown(...listOf(after))}`)]
  const lacking = (values: Json, others: Json) => {
    const known = new Set(listOf(others).map((value) => stringify(value)))
    return listOf(values).filter((value) => !known.has(stringify(value)))
  }
  const lost = lacking(before, after)
  const gained = lacking(after, before)
  return [
    ...(lost.length > 0 ? [change('senders', `can no longer be ${shown(...lost)}`)] : []),
    ...(gained.length > 0 ? [change('readers', `can now also be ${shown(...gained)}`)] : []),
  ]
}

const BOUNDS: Record<string, string[]> = {
  string: ['minLength', 'maxLength'],
  array: ['minItems', 'maxItems', 'minContains', 'maxContains'],
  object: ['minProperties', 'maxProperties'],
  number: ['minimum', 'maximum'],
  integer: ['minimum', 'maximum'],
}

/** A greater `tightness` allows less. Libraries write the safe range of integers where they mean no bound. */
function boundOf(schema: Alternative, key: string): { tightness: number; isExclusive: boolean; words?: string } {
  const sign = key.startsWith('min') ? 1 : -1
  const exclusiveKey = `exclusiveM${key.slice(1)}`
  const written = [key, exclusiveKey].flatMap((name) => {
    const value = schema[name]
    if (typeof value !== 'number' || Math.abs(value) === Number.MAX_SAFE_INTEGER) return []
    const isExclusive = name === exclusiveKey || schema[exclusiveKey] === true
    const words = `${isExclusive ? exclusiveKey : key} ${value}`
    if (schema.type !== 'integer') return { tightness: sign * value, isExclusive, words }
    return {
      tightness: isExclusive ? Math.floor(sign * value) + 1 : Math.ceil(sign * value),
      isExclusive: false,
      words,
    }
  })
  const none = { tightness: /^min[A-Z]/.test(key) ? 0 : -Infinity, isExclusive: false }
  return [...written, none].toSorted(byTightness).at(-1) ?? none
}

const byTightness = (a: ReturnType<typeof boundOf>, b: ReturnType<typeof boundOf>): number =>
  a.tightness - b.tightness || Number(a.isExclusive) - Number(b.isExclusive)

function boundChanges(before: Alternative, after: Alternative): SchemaChange[] {
  return (Object.hasOwn(BOUNDS, before.type) ? (BOUNDS[before.type] ?? []) : []).flatMap((key) => {
    const old = boundOf(before, key)
    const now = boundOf({ ...after, type: before.type }, key)
    const order = byTightness(now, old)
    if (order === 0) return []
    const says = now.words ? `now has ${now.words} (was ${old.words ?? 'unbounded'})` : `no longer has ${old.words}`
    return change(order > 0 ? 'senders' : 'readers', says)
  })
}

/** Rules that cannot be ordered, by the type that they apply to. Another value may refuse anything. */
const RULES = [
  ['string', 'pattern'],
  ['string', 'format'],
  ['number', 'multipleOf'],
  ['integer', 'multipleOf'],
  ['array', 'uniqueItems'],
  ['object', 'dependentRequired'],
  ['object', 'dependencies'],
  ['object', '$ref'],
] as const

function ruleChanges(before: Alternative, after: Alternative): SchemaChange[] {
  return RULES.flatMap(([type, key]) => {
    const old = before[key] || undefined
    const now = after[key] || undefined
    if (type !== before.type || isSame(old, now)) return []
    if (now === undefined) return change('readers', `no longer has ${key} ${shown(old ?? null)}`)
    if (old === undefined) return change('senders', `now has ${key} ${shown(now)}`)
    const isLooser = typeof old === 'number' && typeof now === 'number' && Number.isInteger(old / now)
    return change(isLooser ? 'readers' : 'both', `now has ${key} ${shown(now)} (was ${shown(old)})`)
  })
}

export const textOf = (value: Json | undefined): string =>
  typeof value === 'string' ? value : (stringify(value) ?? '')

function noteChanges(before: Alternative, after: Alternative): SchemaChange[] {
  const texts = ['description', 'title', 'examples'].flatMap((key) => {
    const wording = { before: textOf(before[key]), after: textOf(after[key]) }
    return wording.before === wording.after ? [] : { ...change('nobody', `has a change in its ${key}`), wording }
  })
  const notes = ['default', 'deprecated'].flatMap((key) => {
    const [old, now] = [before[key], after[key]].map((value) => (value === undefined ? 'none' : shown(value)))
    return isSame(before[key], after[key]) ? [] : change('nobody', `now has ${key} ${now} (was ${old})`)
  })
  return [...texts, ...notes]
}

/** What differs between two alternatives of one type, apart from the schemas inside them. */
export const keywordChanges = (before: Alternative, after: Alternative): SchemaChange[] =>
  [enumChanges, boundChanges, ruleChanges, noteChanges].flatMap((changesOf) => changesOf(before, after))
