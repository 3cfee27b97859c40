import type { Message } from '../conversation'
import { type Exchange, fingerprintOf, type SpanRecord } from './span-record'

/*
 * How a conversation's records are stored: as lines of JSON that only grow. A message or a set-up has a line of its
 * own, the first time that it is seen. An exchange names them by their numbers, so a repeated context takes no room.
 */

/** A range of consecutive messages: the first one's number, and the count. */
export type Range = [first: number, count: number]

type PackedExchange = Omit<Exchange, 'setup' | 'context'> & { setup: number; context?: Range[] }
type PackedRecord = Omit<SpanRecord, 'exchange'> & { exchange?: PackedExchange }
type Line = { message: Message } | { setup: Exchange['setup'] } | { record: PackedRecord }

/** What a conversation's lines have held so far. */
export interface Dictionary {
  messages: Message[]
  setups: Exchange['setup'][]
  /** From a fingerprint to its index among the messages or the set-ups. */
  numbers: Map<string, number>
}

export const newDictionary = (): Dictionary => ({ messages: [], setups: [], numbers: new Map() })

function enter<T extends object>({ numbers }: Dictionary, list: T[], value: T): number {
  numbers.set(fingerprintOf(value), list.length)
  return list.push(value) - 1
}

export function rangesOf(numbers: number[]): Range[] {
  const ranges: Range[] = []
  for (const number of numbers) {
    const last = ranges.at(-1)
    if (last && last[0] + last[1] === number) last[1]++
    else ranges.push([number, 1])
  }
  return ranges
}

/** The lines that add a record. Its context is pointed at the dictionary's messages, so that memory holds them once too. */
export function pack(dictionary: Dictionary, { exchange, ...record }: SpanRecord): string[] {
  const lines: Line[] = []
  const { messages, setups, numbers } = dictionary
  function packExchange({ setup, context, ...own }: Exchange): PackedExchange {
    if (!numbers.has(fingerprintOf(setup))) lines.push({ setup })
    const sent = context?.map((message, index) => {
      if (!numbers.has(fingerprintOf(message))) lines.push({ message })
      const number = numbers.get(fingerprintOf(message)) ?? enter(dictionary, messages, message)
      context[index] = messages[number] ?? message
      return number
    })
    return {
      setup: numbers.get(fingerprintOf(setup)) ?? enter(dictionary, setups, setup),
      context: sent && rangesOf(sent),
      ...own,
    }
  }
  const packed = { exchange: exchange && packExchange(exchange), ...record }
  return [...lines, { record: packed }].map((line) => JSON.stringify(line))
}

/** Reads the next line, and gives its record if it is one. */
export function unpack(dictionary: Dictionary, text: string): SpanRecord | undefined {
  const line: Line = JSON.parse(text)
  const { messages, setups } = dictionary
  if ('message' in line) return void enter(dictionary, messages, line.message)
  if ('setup' in line) return void enter(dictionary, setups, line.setup)
  const { exchange, ...record } = line.record
  if (!exchange) return record
  const context = exchange.context?.flatMap(([first, count]) => messages.slice(first, first + count))
  return { exchange: { ...exchange, setup: setups[exchange.setup] ?? {}, context }, ...record }
}

/** Whether two records say the same, such as one that was sent twice. */
export function isSameRecord(...records: [SpanRecord, SpanRecord]): boolean {
  const [a, b] = records.map(({ exchange, ...record }) => {
    const { setup = {}, context = [], ...own } = exchange ?? {}
    return JSON.stringify([record, own, fingerprintOf(setup), context.map(fingerprintOf)])
  })
  return a === b
}
