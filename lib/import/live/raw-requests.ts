import type { JsonObject } from '../../base/content'
import { type Range, rangesOf } from '../assembler/pack'
import type { Piece, Pieces } from './pieces'

/*
 * How a run's raw requests are stored: as lines that only grow. A piece has a line of its own the first time that it is
 * sent, and a request names its pieces by their numbers. Each process that writes to a run numbers them from 0 again.
 */

const RESTART = '#'

interface PackedRequest {
  seq: number
  url: string
  members: [key: string, pieces: number | Range[]][]
}

/** In JSON a line break can only be spacing. */
const lineOf = ({ bytes, value, isRedacted }: Piece) =>
  isRedacted ? JSON.stringify(value) : bytes.toString().replaceAll('\n', ' ')

/** Gives the lines that add the request of the model call which began at event `seq`. */
export function newRequestPacker(): (seq: number, url: string, pieces: Pieces) => string[] {
  const numbers = new WeakMap<Piece, number>()
  let count = 0
  return (seq, url, pieces) => {
    const lines = count === 0 ? [RESTART] : []
    function numberOf(piece: Piece): number {
      const known = numbers.get(piece)
      if (known !== undefined) return known
      lines.push(lineOf(piece))
      numbers.set(piece, count)
      return count++
    }
    const members: PackedRequest['members'] = Array.from(pieces, ([key, value]) => [
      key,
      Array.isArray(value) ? rangesOf(value.map(numberOf)) : numberOf(value),
    ])
    return [...lines, RESTART + JSON.stringify({ seq, url, members } satisfies PackedRequest)]
  }
}

/** Each request, in order. `body` reads it, and must be called before the next is asked for. */
export async function* unpackRequests(
  lines: AsyncIterable<string>,
): AsyncGenerator<{ seq: number; url: string; body: () => JsonObject }> {
  let pieces: string[] = []
  const textOf = (value: number | Range[]) =>
    typeof value === 'number'
      ? (pieces[value] ?? 'null')
      : `[${value.flatMap(([first, count]) => pieces.slice(first, first + count)).join()}]`
  for await (const line of lines) {
    if (line === RESTART) pieces = []
    else if (!line.startsWith(RESTART)) pieces.push(line)
    else {
      const { seq, url, members }: PackedRequest = JSON.parse(line.slice(1))
      yield {
        seq,
        url,
        body: () => Object.fromEntries(members.map(([key, value]) => [key, JSON.parse(textOf(value))])),
      }
    }
  }
}

export async function unpackRequest(
  lines: AsyncIterable<string>,
  wanted: number,
): Promise<{ url: string; body: JsonObject } | undefined> {
  for await (const { seq, url, body } of unpackRequests(lines)) if (seq === wanted) return { url, body: body() }
  return undefined
}
