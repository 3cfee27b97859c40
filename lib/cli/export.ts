import { readFile, writeFile } from 'node:fs/promises'
import { runFileOf } from '../server/export-run'
import { loadRun } from '../server/runs'
import { InputError, messageOf } from '../text/input-error'
import type { Run } from '../trace/run'
import { runPageOf } from '../trace/run-page'
import { harmless, note } from './printed'
import { withEngine } from './with-engine'

const VIEWER = new URL('../app/public/viewer.html', import.meta.url)

const FORMATS = {
  run: runFileOf,
  html: async (id: string, run: Run) => runPageOf(await readFile(VIEWER, 'utf8'), runFileOf(id, run)),
}

export async function exportRun(
  id: string,
  { format, out, json }: { format: keyof typeof FORMATS; out?: string; json?: boolean },
): Promise<void> {
  const text = await FORMATS[format](id, await withEngine((engine) => loadRun(engine, id)))
  if (out === undefined) return void process.stdout.write(process.stdout.isTTY ? harmless(text) : text)
  await writeFile(out, text).catch((error: unknown) => {
    throw new InputError(`Cannot write ${out}: ${messageOf(error)}`)
  })
  if (json) console.log(JSON.stringify({ id, format, out }))
  else note(`Wrote ${out}.`)
}
