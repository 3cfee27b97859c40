import { groupBy } from '../base/sum'
import { plural } from '../base/format'
import { removeSecrets } from '../redaction/secrets'
import type { Json } from '../base/content'
import { assemble, runOfTraces } from './assembler/assemble'
import { newRedactor, type SpanRecord } from './assembler/span-record'
import { type Trace as SpanTrace, traceOf } from './assembler/trace'
import { buildRun, type ImportedRun } from './build/build-run'
import { newCounter } from './build/counter'
import { newShared } from './build/thread'
import type { Format } from './formats/format'
import { FORMATS } from './formats'
import { runFile } from './formats/run-file'
import { digestOf } from './identity'
import { newImageExtractor, type OnImage } from './file/image-extractor'
import { hasNoContent, whyRefused } from './file/look-alikes'
import { asList, objectsOf } from './json'
import { pause } from '../base/pause'
import { recordsOf } from './file/records'
import { joinSessions } from './sessions/join'
import { type SessionPart, sessionPartOf } from './sessions/part'
import { type Bytes, prepend, textChunks } from './file/text-chunks'
import { NoTraceError, reading } from './unreadable-error'

export interface Progress {
  /** Of the file as given, before any gzip is undone. */
  bytes: number
  runs: number
}

/** What is kept of a JSON Lines file that is still being written, so that only its new lines need be read. */
export interface EarlierRead {
  lines: number
  /** Reading adds to these. */
  records: Json[]
  tokenCounts: Map<string, number>
}

export interface ReadOptions {
  /** What errors call the file. It plays no part in reading it. */
  name?: string
  /** In bytes, where a stream's is known, so that one over the limit is refused at once. */
  size?: number
  /** The keys that Turnscope was given. They are removed along with all key-shaped text. */
  keys?: readonly string[]
  onProgress?: (progress: Progress) => void
  /** Takes each run as it is made, in place of `runs`, so that a file of many is never held whole. */
  onRun?: (run: ImportedRun, format: string) => void | Promise<void>
  /** Takes each conversation of a request log or of spans in place of its run, as it may continue a stored one. */
  onTraces?: (traces: SpanTrace[], format: string) => Promise<void>
  /** Takes each image that the events only refer to. */
  onImage?: OnImage
  /** The start of the file, which the bytes go on from. */
  earlier?: EarlierRead
  signal?: AbortSignal
}

export interface TraceFile {
  /** The `source` of its runs, unless it is a run file. */
  format: string
  label: string
  runs: ImportedRun[]
  /** What was left unread of the file. Each run's own notes are in its first event. */
  notes: string[]
}

export const KNOWN_FORMATS = [runFile, ...FORMATS]

/** A file is recognised by this many records, or by as many as fit in these bytes. */
const SAMPLE = { records: 1000, bytes: 4e6 }

async function detect(
  records: AsyncIterator<Json>,
  isEnough: () => boolean,
  notes: string[],
): Promise<[Format | typeof runFile, Json[]]> {
  const sample: Json[] = []
  while (sample.length < SAMPLE.records && (sample.length < 10 || !isEnough())) {
    const { done, value } = await records.next()
    if (done) break
    sample.push(value)
  }
  const objects = sample.flatMap((record) => objectsOf(asList(record).slice(0, 50)))
  const refusal = whyRefused(objects)
  if (refusal) throw new NoTraceError(refusal)
  const format = KNOWN_FORMATS.find((each) => objects.some(each.detect))
  if (format) return [format, sample]
  const why =
    sample.length > 0
      ? 'it is not in a known trace format'
      : notes.length > 0
        ? 'it is not whole JSON or JSON Lines'
        : 'it is empty'
  throw new NoTraceError(
    [`${why}.`, ...notes, `Tried: ${KNOWN_FORMATS.map(({ label }) => label).join(', ')}.`].join(' '),
  )
}

/** A conversation may be spread over the whole file, so these are known only at its end. */
async function* assembled(records: SpanRecord[], notes: string[]): AsyncGenerator<SpanTrace[]> {
  const traces: SpanTrace[] = []
  for (const [id, own] of groupBy(records.splice(0), ({ traceId }) => traceId)) traces.push(await traceOf(id, own))
  let idle = 0
  for (const conversation of assemble(traces)) {
    if (conversation.traces.some(({ steps }) => steps.length > 0)) yield conversation.traces
    else idle += conversation.traces.length
  }
  if (idle > 0) notes.push(`Left out: ${plural(idle, 'trace')} with no model call or tool call.`)
}

/** Yields each run, or `undefined` for one that went to `onTraces`. */
async function* runsOf(format: Format, records: AsyncIterable<Json>, notes: string[], options: ReadOptions) {
  const { keys, earlier, onTraces } = options
  const shared = { ...newShared(format.id, keys), count: newCounter(undefined, earlier?.tokenCounts) }
  const redacted = newRedactor(shared.filter)
  const spans: SpanRecord[] = []
  const seen = new Map<string, number>()
  const parts: SessionPart[] = []
  let empty = 0
  for await (const found of format.read(records, notes)) {
    await pause()
    if (!('entries' in found)) spans.push(redacted(found))
    else if (hasNoContent(found)) empty += Number(found.entries.some(({ role }) => role === 'model'))
    else if (found.session)
      parts.push(sessionPartOf(await buildRun(found, shared), removeSecrets(found.session, shared.filter).value))
    else {
      const run = await buildRun(found, shared)
      // Conversations of one file that open alike are told apart by their order.
      const earlier = seen.get(run.id) ?? 0
      seen.set(run.id, earlier + 1)
      if (earlier > 0) Object.assign(run, { sharedId: run.id, id: `t_${digestOf(`${run.id} ${earlier}`)}` })
      run.formerIds = run.formerIds.filter((id) => !seen.has(id))
      yield run
    }
  }
  yield* joinSessions(parts)
  if (empty > 0)
    notes.push(
      `Left unread: ${plural(empty, 'conversation')} with nothing in any reply where ${format.label} keeps it.`,
    )
  for await (const traces of assembled(spans, notes))
    yield onTraces ? void (await onTraces(traces, format.id)) : await runOfTraces(traces, shared)
}

async function* continued({ records }: EarlierRead, added: AsyncIterable<Json>): AsyncGenerator<Json> {
  yield* records
  for await (const record of added) {
    records.push(record)
    yield record
  }
}

async function read(bytes: Bytes, options: ReadOptions): Promise<TraceFile> {
  const { size, earlier, onProgress, onRun = (run: ImportedRun) => void runs.push(run), signal } = options
  const notes: string[] = []
  const runs: ImportedRun[] = []
  const progress = { bytes: 0, runs: 0 }
  const report = (more: Partial<Progress>) => {
    signal?.throwIfAborted()
    Object.assign(progress, more)
    onProgress?.({ ...progress })
  }
  const images = newImageExtractor(options.onImage)
  const chunks = textChunks(bytes, size, (count) => report({ bytes: progress.bytes + count }), images.characters)
  try {
    const added = recordsOf(chunks, notes, images.take, earlier?.lines)
    const records = earlier ? continued(earlier, added) : added
    const [format, sample] = await detect(records, () => progress.bytes > SAMPLE.bytes, notes)
    const all = prepend(sample.splice(0), records)
    for await (const run of 'runs' in format ? format.runs(all) : runsOf(format, all, notes, options)) {
      if (run) await onRun(run, format.id)
      report({ runs: progress.runs + 1 })
    }
    if (progress.runs > 0) return { format: format.id, label: format.label, runs, notes }
    throw new NoTraceError(
      [`it reads as ${format.label}, but holds no messages, model calls or tool calls.`, ...notes].join(' '),
    )
  } finally {
    await chunks.return(undefined)
  }
}

/** Reads a trace file of any known format, recognised by its content. Throws an `InputError` if it gives no run. */
export const readTrace = (bytes: Bytes, options: ReadOptions = {}): Promise<TraceFile> =>
  reading(options.name ?? 'this trace', () => read(bytes, options), options.keys)
