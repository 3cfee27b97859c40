import { readdirSync, statSync } from 'node:fs'
import { join, normalize } from 'node:path'
import { outcomeWords } from '../import/outcome-words'
import type { Progress } from '../import/read-trace'
import { NoTraceError } from '../import/unreadable-error'
import type { Engine } from '../server/engine'
import { type ImportReport, importTrace } from '../server/import-trace'
import { plural } from '../text/format'
import { InputError, messageOf } from '../text/input-error'
import { companionOf, fileBytes } from './file-bytes'
import { note, type Printed } from './printed'
import { withEngine } from './with-engine'

const PROGRESS_EVERY_MS = 1000

interface Found {
  path: string
  size: number
  /** It was named, not come upon in a folder. */
  named: boolean
}

type FileResult = { path: string } & (ImportReport | { error: string } | { skipped: string })

/** Links inside a folder are not followed. */
function filesAt(path: string, named = true): Found[] {
  try {
    const stats = statSync(path)
    if (!stats.isDirectory()) return [{ path, size: stats.size, named }]
    return readdirSync(path, { withFileTypes: true })
      .filter((entry) => entry.isFile() || (entry.isDirectory() && !['.git', 'node_modules'].includes(entry.name)))
      .toSorted((a, b) => (a.name < b.name ? -1 : 1))
      .flatMap(({ name }) => filesAt(join(path, name), false))
  } catch (error) {
    throw error instanceof InputError ? error : new InputError(`Cannot read ${path}: ${messageOf(error)}`)
  }
}

async function importFile(engine: Engine, { path, size, named }: Found): Promise<FileResult> {
  let shownAt = Date.now()
  function onProgress({ bytes, runs }: Progress) {
    if (Date.now() - shownAt < PROGRESS_EVERY_MS) return
    shownAt = Date.now()
    note(`${path}: ${Math.round(bytes / 1e6)}${size ? ` of ${Math.round(size / 1e6)}` : ''} MB, ${plural(runs, 'run')}`)
  }
  try {
    const report = await importTrace(engine, fileBytes(path), { name: path, size, onProgress })
    note([`${path}: ${report.label}, ${outcomeWords(report.runs)}`, ...report.notes].join('\n  '))
    return { path, ...report }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    if (!named && error instanceof NoTraceError) return { path, skipped: error.message }
    return { path, error: error.message }
  }
}

/** One bad file does not stop the others. A folder's files that hold no trace are passed over. */
export async function importPaths(paths: string[]): Promise<Printed> {
  const all = paths.flatMap((path) => filesAt(path))
  const companions = new Set(all.map(({ path }) => companionOf(path)))
  const found = all.filter(({ path }) => !companions.has(normalize(path)))
  const files: FileResult[] = []
  await withEngine(async (engine) => {
    for (const file of found) files.push(await importFile(engine, file))
  })
  const runs = files.flatMap((file) => ('runs' in file ? file.runs : []))
  const errors = files.flatMap((file) => ('error' in file ? file.error : []))
  const skipped = files.flatMap((file) => ('skipped' in file ? file.path : []))
  if (runs.length === 0)
    throw new InputError(
      errors.join('\n') || `No trace is among the ${plural(files.length, 'file')} in ${paths.join(', ')}.`,
    )
  errors.forEach(note)
  const named = skipped.slice(0, 3).join(', ') + (skipped.length > 3 ? ', …' : '')
  const lines = [
    `${outcomeWords(runs)}.`,
    skipped.length > 0 && `Passed over ${plural(skipped.length, 'file')} with no trace: ${named}`,
    errors.length > 0 && `${plural(errors.length, 'file')} could not be read.`,
    runs.length === 1 ? `See it with: turnscope inspect ${runs[0]?.id}` : 'See them on the Runs page: turnscope',
  ]
  return { json: { runs, files }, text: lines.filter(Boolean).join('\n'), status: errors.length > 0 ? 2 : 0 }
}
