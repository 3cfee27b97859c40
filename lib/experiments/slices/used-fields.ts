import type { JSONValue } from '@jmespath-community/jmespath'
import { textOf, valuesIn } from '../../base/content'
import { groupBy } from '../../base/sum'
import { type Choice, expressionOf } from '../../policies/choose-fields'
import { wordKeysOf } from '../../policies/marks'
import { type Outline, outlineOf } from '../../policies/outline'
import { readJson, writeJson } from '../../policies/pick'
import { type Call, observationOf, resultOf, type Thread } from '../../trace/run'

/** A longer value counts as used when this many of its words are repeated in a row. */
const PHRASE_WORDS = 4

const phrasesIn = (words: string[], length: number) =>
  words.slice(length - 1).map((_, at) => words.slice(at, at + length).join(' '))

/** Each phrase that the person or the model wrote, with the last event that holds it. A question lasts until its turn ends. */
function lastUsesIn({ turns }: Thread): Map<string, number> {
  const uses = new Map<string, number>()
  function note(text: string, seq: number): void {
    const words = wordKeysOf(text)
    for (let length = 1; length <= PHRASE_WORDS; length++)
      for (const phrase of phrasesIn(words, length)) uses.set(phrase, seq)
  }
  for (const { started, iterations } of turns) {
    for (const { reply, calls } of iterations) {
      const written = [textOf(reply?.parts ?? []), ...calls.flatMap(({ requestedArgs }) => valuesIn(requestedArgs))]
      if (reply) for (const text of written) note(text, reply.seq)
    }
    note(textOf(started.content), iterations.findLast(({ reply }) => reply)?.reply?.seq ?? started.seq)
  }
  return uses
}

interface Result {
  value: JSONValue
  /** Whether a step after this result holds the text. */
  isUsed: (text: string) => boolean
}

function resultsOf(calls: Call[]): Result[] {
  return [...groupBy(calls, (call) => call.iteration.turn.thread)].flatMap(([thread, own]) => {
    const uses = lastUsesIn(thread)
    return own.flatMap((call) => {
      const { observed } = call
      const value = readJson(textOf(resultOf(call) ?? observationOf(call) ?? []))
      if (value === undefined || observed?.outcome !== 'ok') return []
      const isUsed = (text: string) => {
        const words = wordKeysOf(text)
        const phrases = words.length > 0 ? phrasesIn(words, Math.min(words.length, PHRASE_WORDS)) : []
        return phrases.some((phrase) => (uses.get(phrase) ?? 0) > observed.seq)
      }
      return { value, isUsed }
    })
  })
}

function fieldOf(value: JSONValue, name: string): JSONValue[] {
  if (Array.isArray(value)) return value.flatMap((item) => fieldOf(item, name))
  return typeof value === 'object' && value !== null && Object.hasOwn(value, name) ? [value[name] ?? null] : []
}

/** `placedAt` and `placed_at` are both "placed at", and `isLate` is "late". */
const spoken = (name: string) => name.replace(/(?<=\p{Ll})(?=\p{Lu})|_/gu, ' ').replace(/^(is|has) /, '')

const textsIn = (value: JSONValue): string[] =>
  typeof value === 'object' && value !== null
    ? Object.values(value).flatMap(textsIn)
    : typeof value === 'string' || typeof value === 'number'
      ? [writeJson(value).replace(/\\./g, ' ')]
      : []

/** An object whose keys are ids, as in `{"card_8544": …}`, has other keys in the next result. It is kept whole or not at all. */
const isKeyedByIds = ({ fields }: Outline) =>
  fields.filter(([key]) => /\d{3}|@|\//.test(key)).length * 2 > fields.length

/** A field is used if one of its values is repeated, or if it is named, as when its values are summed or compared. */
function usedIn(own: Outline, results: Result[], name = ''): Choice | undefined {
  const { fields } = own
  if (fields.length === 0 || isKeyedByIds(own))
    return (
      results.some(({ value, isUsed }) =>
        [spoken(name), ...fields.map(([key]) => key), ...textsIn(value)].some(isUsed),
      ) || undefined
    )
  const chosen = fields.flatMap(([field, outline]) => {
    const inner = results.flatMap(({ value, isUsed }) => fieldOf(value, field).map((each) => ({ value: each, isUsed })))
    const choice = usedIn(outline, inner, field)
    return choice ? [[field, choice] as const] : []
  })
  if (chosen.length === 0) return undefined
  // "Order 11" looks up `ORD-11` without repeating it, and rows without their ids cannot be told apart.
  const ids = fields.filter(([field]) => own.lists > 0 && /^_?id$/i.test(field))
  return new Map([...ids.map(([field]): [string, Choice] => [field, true]), ...chosen])
}

const pathsOf = (choice: Choice): string[][] =>
  choice === true ? [[]] : [...choice].flatMap(([name, inner]) => pathsOf(inner).map((path) => [name, ...path]))

/** The fields of these calls' JSON results that later steps used, and the `pick` that keeps them. Undefined if none did. */
export function usedFieldsOf(calls: Call[]): { expression: string; fields: string[] } | undefined {
  const results = resultsOf(calls)
  const all = outlineOf(results.map(({ value }) => value))
  const outline = { ...all, lists: all.lists - 1 }
  const choice = usedIn(outline, results)
  if (!choice || choice === true) return undefined
  return { expression: expressionOf(outline, choice), fields: pathsOf(choice).map((path) => path.join('.')) }
}
