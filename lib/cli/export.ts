import { readFile, writeFile } from 'node:fs/promises'
import { pipeline } from 'node:stream/promises'
import { runCsvOf } from '../server/export-csv'
import { otlpFileOf, sendOtlp } from '../server/export-otlp'
import { runFileOf } from '../server/export-run'
import { loadRun } from '../server/runs'
import { plural } from '../text/format'
import { InputError, messageOf } from '../text/input-error'
import type { Run } from '../trace/run'
import { runPageOf } from '../trace/run-page'
import { harmless, note, print } from './printed'
import { withEngine } from './with-engine'

const VIEWER = new URL('../app/public/viewer.html', import.meta.url)

const FORMATS = {
  run: (id: string, run: Run) => [runFileOf(id, run)],
  html: async (id: string, run: Run) => [runPageOf(await readFile(VIEWER, 'utf8'), runFileOf(id, run))],
  otlp: otlpFileOf,
  csv: (id: string, run: Run) => [runCsvOf(id, run)],
}

interface ExportFlags {
  format?: keyof typeof FORMATS
  out?: string
  endpoint?: string
  header?: string[]
  content: boolean
  json?: boolean
}

export async function exportRun(id: string, flags: ExportFlags): Promise<void> {
  const { out, endpoint, header, content, json = false, format = endpoint === undefined ? 'run' : 'otlp' } = flags
  if (format !== 'otlp' && (endpoint !== undefined || !content))
    throw new InputError('--endpoint and --no-content go with --format otlp.')
  if (header && endpoint === undefined) throw new InputError('--header goes with --endpoint.')
  const run = await withEngine((engine) => loadRun(engine, id))
  if (endpoint !== undefined) {
    const sent = await sendOtlp(id, run, { endpoint, headers: header, content })
    const text = `Sent ${plural(sent.spans, 'span')} to ${sent.endpoint} as trace ${sent.traceId}.`
    return print({ json: { id, format, ...sent }, text }, json)
  }

  const pieces = await FORMATS[format](id, run, content)
  if (out === undefined && json && (format === 'csv' || format === 'html'))
    return print({ json: { id, format, text: [...pieces].join('') }, text: '' }, true)
  if (out === undefined)
    return pipeline(process.stdout.isTTY ? [...pieces].map(harmless) : pieces, process.stdout, { end: false })
  await writeFile(out, pieces).catch((error: unknown) => {
    throw new InputError(`Cannot write ${out}: ${messageOf(error)}`)
  })
  if (json) console.log(JSON.stringify({ id, format, out }))
  else note(`Wrote ${out}.`)
}
