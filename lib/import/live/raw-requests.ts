import type { Json, JsonObject } from '../../base/content'
import type { RunEvent } from '../../trace/events'
import { type Range, rangesOf } from '../assembler/pack'
import type { Piece, Pieces } from './pieces'

/*
 * How a run's raw requests are stored: as lines that only grow. A piece has a line of its own the first time that it is
 * sent, and a request names its pieces by their numbers. Each process that writes to a run numbers them from 0 again.
 * A long text or an image that one of the run's events holds is not stored again: the piece refers to it.
 */

const RESTART = '#'
/** Begins a piece in which each string is either `LITERAL` and its text, or an event's `seq` and the place of a text in it. */
const REFERS = '@'
const LITERAL = '='
const SHORTEST_REFERRED = 100

interface PackedRequest {
  seq: number
  url: string
  members: [key: string, pieces: number | Range[]][]
}

function textsIn(event?: RunEvent): string[] {
  if (!event) return []
  const parts =
    'parts' in event ? event.parts : event.type === 'call-ended' ? event.result : 'content' in event && event.content
  return (parts || []).map((part) =>
    'text' in part ? part.text : 'rawArgs' in part ? part.rawArgs : part.type === 'image' ? part.base64 : '',
  )
}

function lineOf({ bytes, value }: Piece, places: Map<string, string>): string {
  if (bytes.length < SHORTEST_REFERRED) return JSON.stringify(value)
  let refers = false
  const line = JSON.stringify(value, (_, member: Json) => {
    if (typeof member !== 'string') return member
    const place = member.length < SHORTEST_REFERRED ? undefined : places.get(member)
    refers ||= place !== undefined
    return place ?? LITERAL + member
  })
  return refers ? REFERS + line : JSON.stringify(value)
}

function valueOf(line: string, events: readonly RunEvent[]): Json {
  if (!line.startsWith(REFERS)) return JSON.parse(line)
  return JSON.parse(line.slice(1), (_, member: Json) => {
    if (typeof member !== 'string') return member
    if (member.startsWith(LITERAL)) return member.slice(1)
    const [seq = 0, place = 0] = member.split('.').map(Number)
    return textsIn(events[seq])[place]
  })
}

/** Gives the lines that add the request of the model call which began at event `seq`. `events` are the run's, as they grow. */
export function newRequestPacker(events: readonly RunEvent[]): (seq: number, url: string, pieces: Pieces) => string[] {
  const numbers = new WeakMap<Piece, number>()
  const places = new Map<string, string>()
  let count = 0
  let seen = 0
  return (seq, url, pieces) => {
    for (; seen < seq; seen++)
      for (const [place, text] of textsIn(events[seen]).entries())
        if (text.length >= SHORTEST_REFERRED) places.set(text, `${seen}.${place}`)
    const lines = count === 0 ? [RESTART] : []
    function numberOf(piece: Piece): number {
      const known = numbers.get(piece)
      if (known !== undefined) return known
      lines.push(lineOf(piece, places))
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

/** Each request, in order. `body` reads it, given the run's events up to it, and must be called before the next is asked for. */
export async function* unpackRequests(
  lines: AsyncIterable<string>,
): AsyncGenerator<{ seq: number; url: string; body: (events: readonly RunEvent[]) => JsonObject }> {
  let pieces: string[] = []
  const memberOf = (numbers: number | Range[], events: readonly RunEvent[]) =>
    typeof numbers === 'number'
      ? valueOf(pieces[numbers] ?? 'null', events)
      : numbers.flatMap(([first, count]) => pieces.slice(first, first + count)).map((line) => valueOf(line, events))
  for await (const line of lines) {
    if (line === RESTART) pieces = []
    else if (!line.startsWith(RESTART)) pieces.push(line)
    else {
      const { seq, url, members }: PackedRequest = JSON.parse(line.slice(1))
      yield {
        seq,
        url,
        body: (events) => Object.fromEntries(members.map(([key, numbers]) => [key, memberOf(numbers, events)])),
      }
    }
  }
}

export async function unpackRequest(
  lines: AsyncIterable<string>,
  events: readonly RunEvent[],
  wanted: number,
): Promise<{ url: string; body: JsonObject } | undefined> {
  for await (const { seq, url, body } of unpackRequests(lines)) if (seq === wanted) return { url, body: body(events) }
  return undefined
}
