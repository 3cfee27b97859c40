import { z } from 'zod'
import { countParts } from '../../cost/count-tokens'
import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { isJsonObject, type JsonObject, textContent } from '../../base/content'
import { Json } from '../../base/content-schema'
import type { ContextItem } from '../../trace/run'
import { type Case, Wording } from './case'

const Message = z.object({ role: z.enum(['system', 'user', 'assistant']), content: z.string() })
const Question = z.object({
  id: z.string(),
  question: z.tuple([z.array(Message)], 'expected one turn, since an attempt is one decision'),
  function: z.array(Wording),
})
const Answer = z.object({
  id: z.string(),
  ground_truth: z.array(z.record(z.string(), z.record(z.string(), z.array(Json)))),
})

export const isQuestion = (record: Json): boolean =>
  isJsonObject(record) && 'question' in record && 'function' in record
export const isAnswer = (record: Json): boolean => isJsonObject(record) && 'ground_truth' in record

const TYPES = new Map([
  ['dict', 'object'],
  ['hashmap', 'object'],
  ['float', 'number'],
  ['double', 'number'],
  ['long', 'integer'],
  ['tuple', 'array'],
  ['arraylist', 'array'],
  ['char', 'string'],
])

/** BFCL writes Python's and Java's names for types, and has an `optional` of its own. */
function schemaOf({ type, optional: _, properties, items, ...rest }: JsonObject): JsonObject {
  const inner = (schema: Json) => (isJsonObject(schema) ? schemaOf(schema) : schema)
  const name = typeof type === 'string' ? type.toLowerCase() : 'any'
  return {
    ...(name !== 'any' && { type: TYPES.get(name) ?? name }),
    ...(isJsonObject(properties) && {
      properties: Object.fromEntries(Object.entries(properties).map(([key, schema]) => [key, inner(schema)])),
    }),
    ...(items !== undefined && { items: inner(items) }),
    ...rest,
  }
}

/** Each field of an answer, at any depth, is a list of accepted values, where "" means that it may be left out. */
function fieldChecks(fields: JsonObject): JsonObject {
  const check = (value: Json): Json =>
    Array.isArray(value) ? value.map(check) : isJsonObject(value) ? fieldChecks(value) : value
  const entries = Object.entries(fields).map(([name, given]) => {
    const accepted = Array.isArray(given) ? given : [given]
    return [name, { $any: accepted.map(check), ...(accepted.includes('') && { $optional: true }) }]
  })
  return { ...Object.fromEntries(entries), $only: true }
}

function itemOf({ role, content: text }: z.infer<typeof Message>, seq: number): ContextItem {
  const content = textContent(text)
  const place = { seq, tokens: countParts(content) }
  return role === 'user'
    ? { kind: 'user', ...place, content }
    : { kind: 'model', ...place, parts: [{ type: 'text', text }], signedFor: '' }
}

/** The Berkeley Function Calling Leaderboard's questions, joined to their answers by id. */
export function bfclCases(questions: Json[], answers: Json[]): Case[] {
  const truths = new Map(
    answers
      .map((record, index) => parseWith(Answer, record, `BFCL answer ${index + 1}`))
      .map(({ id, ground_truth }) => [id, ground_truth.flatMap((call) => Object.entries(call))]),
  )
  return questions.map((record, index) => {
    const { id, question, function: tools } = parseWith(Question, record, `BFCL question ${index + 1}`)
    const calls = truths.get(id) ?? (id.includes('irrelevance') ? [] : undefined)
    if (!calls)
      throw new InputError(
        `BFCL question ${id} has no answer. Choose its file from possible_answer/ together with it, or pass --answers FILE.`,
      )
    const messages = question[0].filter(({ role }) => role !== 'system')
    return {
      id,
      prompt: messages.at(-1)?.content ?? '',
      tool: calls.map(([name]) => name).join(' + '),
      args: calls.length > 0 ? calls.map(([, fields]) => ({ ...fieldChecks(fields), $loose: true })) : undefined,
      system: question[0].find(({ role }) => role === 'system')?.content,
      context: messages.length > 1 ? messages.map(itemOf) : undefined,
      catalog: tools.map((tool) => ({ ...tool, parameters: schemaOf(tool.parameters) })),
    }
  })
}
