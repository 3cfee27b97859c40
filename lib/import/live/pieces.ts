import { hash } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import type { Json } from '../../base/content'
import { pause } from '../../base/pause'
import { removeSecrets, type SecretFilter } from '../../redaction/secrets'
import { parsed } from '../json'
import { MESSAGE_KEYS } from '../messages/exchange'
import { UnreadableError } from '../unreadable-error'
import {
  CLOSE_LIST,
  CLOSE_OBJECT,
  closingQuote,
  COLON,
  COMMA,
  isClosing,
  isOpening,
  OPEN_LIST,
  OPEN_OBJECT,
  QUOTE,
} from './json-bytes'

/** One message of a request, or any other member of its body. Requests that repeat its bytes share this object. */
export interface Piece {
  /** As it was sent, so it may hold a secret. */
  bytes: Buffer
  value: Json
  /** The message that last came after it. */
  next?: Piece
}

/** A request's body, in the order that it was written. */
export type Pieces = Map<string, Piece | Piece[]>

const POOL_BYTES = 64e6
const MOST_KEYS = 200
/** Long enough that a request of a usual size is read without a pause. */
export const READ_STRETCH_MS = 50

const isSpace = (byte = 33) => byte <= 32
const endsValue = (byte?: number) => byte === COMMA || isClosing(byte)

const notJson = () => new UnreadableError('its body is not a JSON object.')

/** Where the value that begins at `start` ends. It checks nothing: parsing the value does. */
function endOfValue(bytes: Buffer, start: number): number {
  let depth = 0
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at]
    if (depth === 0 && (byte === COLON || endsValue(byte))) return at
    if (byte === QUOTE) at = closingQuote(bytes, at)
    else if (isOpening(byte)) depth++
    else if (isClosing(byte)) depth--
  }
  throw notJson()
}

function standsAt(body: Buffer, at: number, { bytes }: Piece): boolean {
  const end = at + bytes.length
  return endsValue(body[end]) && bytes.compare(body, at, end) === 0
}

/**
 * Reads JSON bodies. An agent sends its whole conversation each time, so each piece is first compared with the one that
 * stood there before, and only a new one is parsed.
 */
export function newBodyReader(): (body: Buffer) => Pieces {
  const pool = new LRUCache<string, Piece>({ maxSize: POOL_BYTES, sizeCalculation: ({ bytes }) => bytes.length + 200 })
  /** For each key, its latest value or the first of its latest messages. */
  const latest = new LRUCache<string, Piece>({ max: MOST_KEYS })

  function pieceOf(bytes: Buffer, key: string): Piece {
    const digest = key + hash('sha256', bytes, 'base64')
    const known = pool.get(digest)
    if (known) return known
    const value = parsed(bytes.toString())
    if (value === undefined) throw notJson()
    const piece = { bytes: Buffer.from(bytes), value }
    pool.set(digest, piece)
    return piece
  }

  return (body) => {
    let at = 0
    function take(byte?: number): boolean {
      while (isSpace(body[at])) at++
      if (body[at] !== byte) return false
      for (at++; isSpace(body[at]);) at++
      return true
    }
    const nextValue = () => body.subarray(at, (at = endOfValue(body, at)))
    function nextPiece(key: string, before?: Piece): Piece {
      const likely = before ? before.next : latest.get(key)
      if (likely && standsAt(body, at, likely)) {
        at += likely.bytes.length
        return likely
      }
      const piece = pieceOf(nextValue(), key)
      if (before) before.next = piece
      else latest.set(key, piece)
      return piece
    }
    function each(close: number | undefined, read: () => unknown): void {
      if (take(close)) return
      do read()
      while (take(COMMA))
      if (!take(close)) throw notJson()
    }

    const pieces: Pieces = new Map()
    if (!take(OPEN_OBJECT)) throw notJson()
    each(CLOSE_OBJECT, () => {
      const key = parsed(nextValue().toString())
      if (typeof key !== 'string' || !take(COLON)) throw notJson()
      if (!MESSAGE_KEYS.includes(key) || !take(OPEN_LIST)) return pieces.set(key, nextPiece(key))
      const list: Piece[] = []
      each(CLOSE_LIST, () => list.push(nextPiece(key, list.at(-1))))
      return pieces.set(key, list)
    })
    if (at < body.length) throw notJson()
    return pieces
  }
}

const cleaned = new WeakMap<Piece, Piece>()

/** Searches each piece only once, and lets other work go on between them. */
export async function withoutSecrets(pieces: Pieces, filter: SecretFilter): Promise<Pieces> {
  async function clean(key: string, piece: Piece): Promise<Piece> {
    await pause(READ_STRETCH_MS)
    // A key such as `api_key` shows that its value is a secret.
    const [value = null] = Object.values(removeSecrets({ [key]: piece.value }, filter).value)
    const safe = { bytes: piece.bytes, value }
    cleaned.set(piece, safe)
    return safe
  }
  const all: Pieces = new Map()
  for (const [key, given] of pieces) {
    const list: Piece[] = []
    for (const piece of Array.isArray(given) ? given : [given])
      list.push(cleaned.get(piece) ?? (await clean(key, piece)))
    all.set(removeSecrets(key, filter).value, Array.isArray(given) ? list : (list[0] ?? []))
  }
  return all
}
