import { formatCount, plural } from '../../base/format'
import { messageOf } from '../../base/input-error'
import type { Json } from '../../base/content'
import { MAX_DEPTH, objectOf, parsed, jsonTooDeep, checkedSizeOf } from '../json'
import { SHORTEST_IMAGE } from './image-extractor'
import { pause } from '../../base/pause'
import { UnreadableError } from '../unreadable-error'

/** In characters. No more than this is parsed at once, unless it is a single text. */
const WINDOW = 1 << 20
const MAX_TEXT = 64 * WINDOW
/** How many levels of a large value are opened. Each is scanned once more. */
const MAX_OPENED = 16
/** By `checkedSizeOf`, so that a file of nothing but tiny values cannot use up memory. */
const MAX_WEIGHT = 100e6
const MAX_BAD_LINES = 10_000

/** Sees each record that may hold an image, and the parts of a large one as they are read, and may change them. */
type OnValue = (value: Json) => Promise<void> | undefined

/** The text not yet read. */
interface Cursor {
  chunks: AsyncIterator<string>
  text: string
  ended: boolean
  line: number
  weight: number
  onValue?: OnValue
}

/** Its message completes "The JSON is ". */
class BrokenJson extends Error {}

const TEXT_OR_NON_NUMBER = /("[^"\\]*(?:\\.[^"\\]*)*"?)|-?Infinity|NaN/g

/** Python writes `NaN` and `Infinity`, which JSON lacks. They are read as null. */
function parsedLoosely(text: string): Json | undefined {
  const value = parsed(text)
  if (value !== undefined || text.length > 2 * WINDOW || !/NaN|Infinity/.test(text)) return value
  return parsed(text.replace(TEXT_OR_NON_NUMBER, (_, quoted?: string) => quoted ?? 'null'))
}

/** V8 gives the place of most faults. Its own words are left out, since they quote the file. */
function faultIn(text: string, { line }: Cursor): BrokenJson {
  let place: string | undefined
  try {
    JSON.parse(text)
  } catch (error) {
    place = / at position (\d+)/.exec(messageOf(error))?.[1]
  }
  const lines = text.slice(0, Number(place ?? 0)).split('\n').length - 1
  return new BrokenJson(`not valid at ${place ? '' : 'or after '}line ${formatCount(line + lines)}`)
}

/** Makes sure of `size` characters, or of any that `isEnough`. It reads past `size`, since each addition copies the text. */
async function fill(cursor: Cursor, size: number, isEnough = (_chunk: string) => false): Promise<void> {
  await pause()
  if (cursor.text.length >= size) return
  for (let last = cursor.text; !cursor.ended && cursor.text.length < 2 * size && !isEnough(last);) {
    const { done, value } = await cursor.chunks.next()
    if (done) cursor.ended = true
    else cursor.text += last = value
  }
}

function take(cursor: Cursor, count: number): string {
  const taken = cursor.text.slice(0, count)
  cursor.text = cursor.text.slice(count)
  for (let at = taken.indexOf('\n'); at >= 0; at = taken.indexOf('\n', at + 1)) cursor.line++
  return taken
}

async function skipUntil(cursor: Cursor, pattern: RegExp): Promise<void> {
  for (let found = -1; found < 0 && (cursor.text || !cursor.ended);) {
    await fill(cursor, 1)
    found = cursor.text.search(pattern)
    take(cursor, found < 0 ? cursor.text.length : found)
  }
}

/** The place of the quote that ends the JSON text which opens at `start`, or -1. */
function closingQuote(text: string, start: number): number {
  for (let at = text.indexOf('"', start + 1); ; at = text.indexOf('"', at + 1)) {
    let escapes = 0
    while (text[at - 1 - escapes] === '\\') escapes++
    if (escapes % 2 === 0) return at
  }
}

/** Text inside a list or object: the place of its closing bracket, else of its last comma, else -1. */
export function endOfMembers(text: string): number {
  let depth = 0
  let comma = -1
  for (let at = 0; at < text.length; at++) {
    const character = text[at]
    if (character === '"') {
      const end = closingQuote(text, at)
      if (end < 0 || text.slice(at, end).includes('\n')) break
      at = end
    } else if (character === ',' && depth === 0) comma = at
    else if ((character === '[' || character === '{') && ++depth > MAX_DEPTH) throw jsonTooDeep()
    else if ((character === ']' || character === '}') && depth-- === 0) return at
  }
  return comma
}

/** The rest of a list or object whose `open` bracket was read, as small lists or objects that together make it up. */
async function* piecesOf(cursor: Cursor, open: string, opened: number): AsyncGenerator<Json> {
  const close = open === '[' ? ']' : '}'
  for (let size = WINDOW; ;) {
    await fill(cursor, size)
    const { text } = cursor
    const end = endOfMembers(text.slice(0, size))
    const inner = (open === '[' ? /^\s*()([[{])/ : /^\s*"([^"\\]*)"\s*:\s*([[{])/).exec(text)
    if (end >= 0) {
      const json = open + text.slice(0, end) + (text[end] === ',' ? close : text[end])
      const piece = parsedLoosely(json)
      if (piece === undefined) throw faultIn(json, cursor)
      if ((cursor.weight += checkedSizeOf(piece)) > MAX_WEIGHT)
        throw new UnreadableError(
          'one of its JSON values has too many parts to hold in memory. Split it into smaller ones.',
        )
      take(cursor, end + 1)
      if (open === '[') await cursor.onValue?.(piece)
      yield piece
      if (text[end] !== ',') return
      size = WINDOW
    } else if (text.length < size) throw new BrokenJson(`cut off or not valid after line ${formatCount(cursor.line)}`)
    else if (inner && opened < MAX_OPENED) {
      const [head, key = '', bracket = ''] = inner
      take(cursor, head.length)
      const value = await wholeOf(cursor, bracket, opened + 1)
      yield open === '[' ? [value] : { [key]: value }
      await skipUntil(cursor, /\S/)
      if (cursor.text[0] === ',') take(cursor, 1)
    } else if ((size *= 2) > MAX_TEXT)
      throw new UnreadableError(
        `line ${formatCount(cursor.line)} holds a text of over ${MAX_TEXT / WINDOW} MB. Shorten it.`,
      )
  }
}

async function wholeOf(cursor: Cursor, open: string, opened: number): Promise<Json> {
  const list: Json[] = []
  const object: Record<string, Json> = {}
  for await (const piece of piecesOf(cursor, open, opened)) {
    if (Array.isArray(piece)) for (const member of piece) list.push(member)
    else Object.assign(object, objectOf(piece))
  }
  if (open === '{') await cursor.onValue?.(object)
  return open === '[' ? list : object
}

/** The members of the list at the cursor, or the object there. */
async function* largeRecords(cursor: Cursor): AsyncGenerator<Json> {
  const open = take(cursor, 1)
  cursor.weight = 0
  if (open === '{') yield await wholeOf(cursor, open, 0)
  else if (open !== '[') throw new BrokenJson(`not valid at line ${formatCount(cursor.line)}`)
  else {
    for await (const piece of piecesOf(cursor, open, 0)) {
      cursor.weight = 0
      if (Array.isArray(piece)) yield* piece
    }
    yield []
  }
}

/** How a value that is spread over many lines begins. It may follow others that take one each. */
const INDENTED = /^[[{]\r?\n[ \t]/

/** Whether JSON begins after a bad first line, as in a log that lost its beginning or under a command's greeting. */
async function isLogAfter(cursor: Cursor, length: number): Promise<boolean> {
  await fill(cursor, WINDOW)
  const { text } = cursor
  const [next = ''] = text.slice(length, WINDOW).trimStart().split('\n', 1)
  if (/^[[{]\s*$/.test(next)) return /^\p{L}/u.test(text)
  return text[0] !== '[' && next[0] === '{' && parsed(next) !== undefined
}

/**
 * The values of a JSON or JSON Lines text, however large. A list at the top is given member by member, followed by an
 * empty list to mark its end. What is not whole is left out and told in `notes`.
 */
export async function* recordsOf(
  chunks: AsyncIterator<string>,
  notes: string[],
  onValue?: OnValue,
  linesBefore = 0,
): AsyncGenerator<Json> {
  const cursor: Cursor = { chunks, text: '', ended: false, line: linesBefore + 1, weight: 0, onValue }
  const bad: number[] = []
  let isLog = linesBefore > 0
  let isCut = false
  for (await skipUntil(cursor, /\S/); cursor.text; await skipUntil(cursor, /\S/)) {
    await fill(cursor, WINDOW, (chunk) => chunk.includes('\n'))
    const { text, line } = cursor
    const newline = text.indexOf('\n')
    const length = newline < 0 ? text.length : newline
    const value = length < WINDOW ? parsedLoosely(text.slice(0, length)) : undefined
    isCut = false
    if (value !== undefined) {
      take(cursor, length)
      isLog = true
      if (length > SHORTEST_IMAGE) await onValue?.(value)
      if (Array.isArray(value)) yield* value
      yield Array.isArray(value) ? [] : value
    } else if (
      length < WINDOW &&
      !(bad.length === 0 && INDENTED.test(text)) &&
      (isLog || (await isLogAfter(cursor, length)))
    ) {
      take(cursor, length)
      isCut = true
      if (bad.push(line) > MAX_BAD_LINES)
        throw new UnreadableError(
          `over ${formatCount(MAX_BAD_LINES)} of its lines are not JSON. Remove them and try again.`,
        )
    } else {
      try {
        yield* largeRecords(cursor)
        isLog ||= cursor.line === line && length >= WINDOW
      } catch (error) {
        if (!(error instanceof BrokenJson)) throw error
        if (!isLog) {
          notes.push(`The JSON is ${error.message}, and the rest was left unread.`)
          break
        }
        isCut = true
        bad.push(line)
        await skipUntil(cursor, /\n/)
      }
    }
  }
  const last = isCut ? bad.pop() : undefined
  const named = bad.slice(0, 5).map(formatCount).join('; ') + (bad.length > 5 ? '; …' : '')
  if (bad.length > 0)
    notes.push(`Left unread: ${plural(bad.length, 'line that is', 'lines that are')} not JSON (${named}).`)
  if (last)
    notes.push(
      `The last line (${formatCount(last)}) is incomplete and was left unread. Import the file again once it is whole.`,
    )
}
