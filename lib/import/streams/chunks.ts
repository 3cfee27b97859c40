import { createParser } from 'eventsource-parser'
import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import { decoded, asList, type MaybeJson, objectOf, parsed } from '../json'
import { endOfMembers } from '../file/records'

/** How Chat Completions ends a stream. */
export const DONE = '[DONE]'

const EVENT_STREAM = /^(?:data|event|id|retry)?:/

/** One value, or one a line. A line that was cut is left out. */
function valuesIn(text: string): Json[] {
  const whole = text.trim() === DONE ? DONE : parsed(text)
  if (whole !== undefined) return asList(whole)
  return text.includes('\n') ? text.split('\n').flatMap(valuesIn) : []
}

function eventsIn(text: string): Json[] {
  const events: Json[][] = []
  // A log may lack the blank line that ends the last event.
  createParser({ onEvent: ({ data }) => events.push(valuesIn(data)) }).feed(`${text}\n\n`)
  return events.flat()
}

/** The whole members of a list that may have been cut off. */
function membersIn(text: string): Json[] {
  const inner = text.slice(1)
  return asList(parsed(`${text}]`) ?? parsed(`[${inner.slice(0, Math.max(endOfMembers(inner), 0))}]`))
}

function valuesOfText(given: string): Json[] {
  const text = given.trimStart()
  if (EVENT_STREAM.test(text)) return eventsIn(text)
  return text.startsWith('[') ? membersIn(text) : text.startsWith('{') ? valuesIn(text) : []
}

/** Texts are the stream as it arrived, or its lines with their ends taken off. */
function joined(texts: string[]): string {
  const isLine = (text: string) =>
    !text.includes('\n') && (EVENT_STREAM.test(text) || /^(\{.*\}|\[DONE\]|)$/s.test(text))
  return texts.join(texts.every(isLine) ? '\n' : '')
}

/** Event stream clients keep a chunk under `data`, and Google's Code Assist API under `response`. */
function unwrapped(value: Json): JsonObject | typeof DONE {
  const chunk = objectOf(value)
  if (value === DONE || chunk.data === DONE) return DONE
  const inner = objectOf(chunk.response).candidates ? chunk.response : decoded(chunk.data)
  return isJsonObject(inner) ? inner : chunk
}

/** The chunks of a list, or of a text of server-sent events, JSON Lines or one JSON list. Any other value has none. */
export function streamChunksOf(given: MaybeJson): (JsonObject | typeof DONE)[] {
  if (typeof given === 'string') return valuesOfText(given).map(unwrapped)
  if (!Array.isArray(given)) return []
  return given.every((member) => typeof member === 'string') ? streamChunksOf(joined(given)) : given.map(unwrapped)
}
