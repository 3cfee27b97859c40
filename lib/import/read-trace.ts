import { plural } from '../text/format'
import type { Json } from '../trace/content'
import { buildRun, type ImportedRun } from './build/build-run'
import { newShared } from './build/thread'
import type { Format } from './conversation'
import { FORMATS } from './formats'
import { runFile } from './formats/run-file'
import { digestOf } from './identity'
import { isHollow } from './is-hollow'
import { listOf, objectsOf } from './json'
import { whyRefused } from './look-alikes'
import { recordsOf } from './records'
import { type Bytes, prepend, textChunks } from './text-chunks'
import { NoTraceError, reading } from './unreadable-error'

export interface Progress {
  /** Of the file as given, before any gzip is undone. */
  bytes: number
  runs: number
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
  signal?: AbortSignal
}

export interface Trace {
  /** The `source` of its runs, unless it is a run file. */
  format: string
  label: string
  runs: ImportedRun[]
  /** What was left unread of the file. Each run's own notes are in its first event. */
  notes: string[]
}

const KNOWN = [runFile, ...FORMATS]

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
  const objects = sample.flatMap((record) => objectsOf(listOf(record).slice(0, 50)))
  const refusal = whyRefused(objects)
  if (refusal) throw new NoTraceError(refusal)
  const format = KNOWN.find((each) => objects.some(each.detect))
  if (format) return [format, sample]
  const why =
    sample.length > 0
      ? 'it is not in a known trace format'
      : notes.length > 0
        ? 'it is not whole JSON or JSON Lines'
        : 'it is empty'
  throw new NoTraceError([`${why}.`, ...notes, `Tried: ${KNOWN.map(({ label }) => label).join(', ')}.`].join(' '))
}

async function* runsOf(format: Format, records: AsyncIterable<Json>, notes: string[], keys?: readonly string[]) {
  const shared = newShared(format.id, keys)
  const seen = new Map<string, number>()
  let hollow = 0
  for await (const conversation of format.read(records, notes)) {
    if (isHollow(conversation)) {
      if (conversation.entries.some(({ role }) => role === 'model')) hollow++
      continue
    }
    const run = await buildRun(conversation, shared)
    // Conversations of one file that open alike are told apart by their order.
    const earlier = seen.get(run.id) ?? 0
    seen.set(run.id, earlier + 1)
    if (earlier > 0) run.id = `t_${digestOf(`${run.id} ${earlier}`)}`
    run.formerIds = run.formerIds.filter((id) => !seen.has(id))
    yield run
  }
  if (hollow > 0)
    notes.push(
      `Left unread: ${plural(hollow, 'conversation')} with nothing in any reply where ${format.label} keeps it.`,
    )
}

async function read(bytes: Bytes, { size, keys, onProgress, onRun, signal }: ReadOptions): Promise<Trace> {
  const progress = { bytes: 0, runs: 0 }
  const report = (more: Partial<Progress>) => {
    signal?.throwIfAborted()
    Object.assign(progress, more)
    onProgress?.({ ...progress })
  }
  const chunks = textChunks(bytes, size, (count) => report({ bytes: progress.bytes + count }))
  try {
    const [notes, runs]: [string[], ImportedRun[]] = [[], []]
    const records = recordsOf(chunks, notes)
    const [format, sample] = await detect(records, () => progress.bytes > SAMPLE.bytes, notes)
    const all = prepend(sample.splice(0), records)
    for await (const run of 'runs' in format ? format.runs(all) : runsOf(format, all, notes, keys)) {
      if (onRun) await onRun(run, format.id)
      else runs.push(run)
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
export const readTrace = (bytes: Bytes, options: ReadOptions = {}): Promise<Trace> =>
  reading(options.name ?? 'this trace', () => read(bytes, options))
