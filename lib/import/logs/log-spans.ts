import type { JsonObject } from '../../base/content'
import { digestOf } from '../identity'
import { stringOf } from '../json'
import { otlpSpans } from '../spans/otlp'
import type { Span } from '../spans/span'
import { type Log, otlpLogs } from './log'
import { contentOfLog, logKeysOf, type LogContent } from './log-content'

/** Logs in a row that belong to one span. `place` is how many logs came before them in their batch. */
interface Group {
  place: number
  logs: [Entry, ...Entry[]]
}

type Entry = Log & { content: LogContent }

/** A request that is logged a message at a time runs up to its reply. A time that goes back begins a batch sent again. */
const goesOn = (last: Entry, log: Entry) =>
  Boolean(last.content.message && log.traceId) &&
  (log.content.message !== undefined || log.name === 'gen_ai.choice') &&
  (log.time ?? 0) >= (last.time ?? 0)

/** With no tracer, a log that holds a whole request or reply is put in a trace of its call alone. */
function traceIdOf({ traceId, name, time, attributes, content }: Entry): string {
  if (traceId || content.message || name === 'gen_ai.choice') return traceId
  const call = stringOf(attributes.request_body_id) || (name.startsWith('gen_ai.') && JSON.stringify([time, content]))
  return call ? digestOf(call) : ''
}

export const microsecondsOf = (ms: number | null): number => Math.round((ms ?? 0) * 1000)

function spanOf({ place, logs }: Group): Span {
  const [first, last = first] = [logs[0], logs.at(-1)]
  const sent = logs.flatMap(({ time, content: { message } }) => (message ? { time, message } : []))
  const attributes: JsonObject = { ...last.content.attributes }
  if (sent.length > 0) attributes['gen_ai.input.messages'] = sent.map(({ message }) => message)
  const keys = [...(last.content.keys ?? []), ...logKeysOf('span', last.spanId)]
  const times = sent.map(({ time }) => microsecondsOf(time) - microsecondsOf(first.time))
  return {
    traceId: traceIdOf(first),
    id: digestOf(JSON.stringify([keys, last.name, first.time, last.time, attributes])),
    parentId: first.spanId,
    name: last.name,
    start: first.time,
    end: last.time,
    service: first.service,
    resource: first.resource,
    log: { keys, ...(sent.length > 0 && { place, times }) },
    attributes,
  }
}

/** What one batch of logs says of model calls and tool calls, in the form of spans. Other logs are left out. */
export function spansOfLogs(logs: Iterable<Log>): Span[] {
  const groups: Group[] = []
  const open = new Map<string, Group>()
  let place = 0
  for (const given of logs) {
    const content = contentOfLog(given)
    if (!content) continue
    const log = { ...given, content }
    const group = open.get(log.traceId + log.spanId)
    const last = group?.logs.at(-1)
    if (group && last && goesOn(last, log)) group.logs.push(log)
    else {
      const begun: Group = { place, logs: [log] }
      groups.push(begun)
      open.set(log.traceId + log.spanId, begun)
    }
    place++
  }
  return groups
    .filter((group) => group.logs.some(({ content }) => !content.isBare))
    .map(spanOf)
    .filter(({ traceId, name }) => traceId || name.startsWith('gen_ai.'))
}

/** All that an OTLP export request holds. A file may have spans and logs in one. */
export function* otlpSpansAndLogs(request: JsonObject): Generator<Span> {
  yield* otlpSpans(request)
  yield* spansOfLogs(otlpLogs(request))
}
