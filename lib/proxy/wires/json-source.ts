import { isJsonObject, type Json } from '../../base/content'
import type { MaybeJson } from '../../import/json'
import { closingQuote, COLON, COMMA, isClosing, isOpening, QUOTE } from '../../import/live/json-bytes'

/*
 * `JSON.stringify` would round a long integer, write 1.0 as 1 and sort keys that are numbers. So a changed body is
 * written from the original bytes, wherever it still holds an object that was parsed from them.
 */

/** An object's own numbers as they were written, such as a 64-bit `seed`. */
export type Numbers = Map<string, Buffer>

const sources = new WeakMap<object, Buffer>()

/** Notes the bytes of the object or list at `start`, and of those within it. Gives the place of its last byte. */
function note(bytes: Buffer, start: number, value: MaybeJson, numbers?: Numbers): number {
  let index = 0
  let name = start
  let colon = start
  let at = start + 1
  const key = (): string => JSON.parse(bytes.toString('utf8', name, colon))
  for (; at < bytes.length; at++) {
    const byte = bytes[at]
    if (byte === QUOTE) {
      if (colon <= name) name = at
      at = closingQuote(bytes, at)
    } else if (byte === COLON) colon = at
    else if (isOpening(byte))
      at = note(
        bytes,
        at,
        Array.isArray(value) ? value[index] : isJsonObject(value) && colon > name ? value[key()] : null,
      )
    else if (byte === COMMA || isClosing(byte)) {
      if (numbers && colon > name && isJsonObject(value) && typeof value[key()] === 'number')
        numbers.set(key(), bytes.subarray(colon + 1, at))
      if (byte !== COMMA) break
      index++
      colon = name = at
    }
  }
  if (typeof value === 'object' && value) sources.set(value, bytes.subarray(start, at + 1))
  return at
}

function write(value: Json, pieces: Buffer[], numbers?: Numbers): void {
  if (typeof value !== 'object' || !value) return void pieces.push(Buffer.from(JSON.stringify(value)))
  const source = sources.get(value)
  if (source) return void pieces.push(source)
  const isList = Array.isArray(value)
  pieces.push(Buffer.from(isList ? '[' : '{'))
  for (const [index, [key, member]] of Object.entries(value).entries()) {
    pieces.push(Buffer.from((index > 0 ? ',' : '') + (isList ? '' : `${JSON.stringify(key)}:`)))
    const number = numbers?.get(key)
    if (number && Number(number.toString()) === member) pieces.push(number)
    else write(member, pieces)
  }
  pieces.push(Buffer.from(isList ? ']' : '}'))
}

/** Notes that an object or a list was parsed from these bytes. */
export function noteSource(bytes: Buffer, value: Json): Numbers {
  const numbers: Numbers = new Map()
  note(
    bytes,
    bytes.findIndex((byte) => isOpening(byte)),
    value,
    numbers,
  )
  return numbers
}

/** Keeps the bytes of an object that will be written again. */
export const keepWritten = <Value extends object & Json>(value: Value): Value => {
  sources.set(value, writeJson(value))
  return value
}

export const hasSource = (value: object): boolean => sources.has(value)

export function writeJson(value: Json, numbers?: Numbers): Buffer {
  const pieces: Buffer[] = []
  write(value, pieces, numbers)
  return Buffer.concat(pieces)
}
