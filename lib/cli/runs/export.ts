import { readFile } from 'node:fs/promises'
import { pipeline } from 'node:stream/promises'
import { runCsvOf } from '../../export/csv'
import { otlpFileOf, sendOtlp } from '../../export/otlp/otlp'
import { runFileOf } from '../../export/run-file'
import { shownEvents } from '../../export/shown-events'
import { wholeRunFile } from '../../engine/runs/restore-images'
import { loadRun, loadRunWithImages } from '../../engine/runs/runs'
import { plural } from '../../base/format'
import { InputError } from '../../base/input-error'
import { contentsOf, leftOutOf } from '../../trace/files/export-contents'
import type { Run } from '../../trace/run'
import { runPageOf } from '../../export/run-page'
import { writeTextFile } from '../files/write-text-file'
import { harmless, note, print } from '../terminal/printed'
import { type Engine, withEngine } from '../../engine/engine'

const VIEWER = new URL('../app/public/viewer.html', import.meta.url)

type Pieces = Iterable<string> | AsyncIterable<string>
type Writer = (id: string, run: Run, flags: ExportFlags, engine: Engine) => Pieces | Promise<Pieces>

const FORMATS: Record<'run' | 'html' | 'otlp' | 'csv', Writer> = {
  run: (id, run, { everything }, { store }) => wholeRunFile(store, id, run, everything),
  html: async (id, run, { everything }) => [runPageOf(await readFile(VIEWER, 'utf8'), runFileOf(id, run, everything))],
  otlp: (id, run, { content, everything }) => otlpFileOf(id, run, content, everything),
  csv: (id, run, { everything }) => [runCsvOf(id, run, everything)],
}

interface ExportFlags {
  format?: keyof typeof FORMATS
  out?: string
  endpoint?: string
  header?: string[]
  content: boolean
  everything?: boolean
  json?: boolean
}

async function textOf(pieces: Pieces): Promise<string> {
  let text = ''
  for await (const piece of pieces) text += piece
  return text
}

export const exportRun = (id: string, flags: ExportFlags): Promise<void> =>
  withEngine((engine) => write(engine, id, flags))

async function write(engine: Engine, id: string, flags: ExportFlags): Promise<void> {
  const {
    out,
    endpoint,
    header,
    content,
    everything,
    json = false,
    format = endpoint === undefined ? 'run' : 'otlp',
  } = flags
  if (format !== 'otlp' && (endpoint !== undefined || !content))
    throw new InputError('--endpoint and --no-content go with --format otlp.')
  if (header && endpoint === undefined) throw new InputError('--header goes with --endpoint.')
  const run = await (format === 'html' || format === 'otlp' ? loadRunWithImages : loadRun)(engine, id)
  const leftOut = leftOutOf(everything ? run.events : shownEvents(run))
  const holds = contentsOf(content ? format : 'figures', leftOut)
  const about =
    leftOut === leftOutOf(run.events) || !content ? holds : `${holds} Add --everything to include all but keys.`
  if (endpoint !== undefined) {
    const sent = await sendOtlp(id, run, { endpoint, headers: header, content, everything })
    const text = `Sent ${plural(sent.spans, 'span')} to ${sent.endpoint} as trace ${sent.traceId}. ${about}`
    return print({ json: { id, format, ...sent, about }, text }, json)
  }

  const pieces = await FORMATS[format](id, run, flags, engine)
  if (out === undefined && !json) note(about)
  if (out === undefined && json && (format === 'csv' || format === 'html'))
    return print({ json: { id, format, about, text: await textOf(pieces) }, text: '' }, true)
  if (out === undefined)
    return pipeline(process.stdout.isTTY ? [harmless(await textOf(pieces))] : pieces, process.stdout, { end: false })
  await writeTextFile(out, pieces)
  if (json) console.log(JSON.stringify({ id, format, out, about }))
  else note(`Wrote ${out}. ${about}`)
}
