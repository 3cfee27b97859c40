import { distinctRuns, outcomeWords } from '../import/outcome-words'
import type { Progress } from '../import/read-trace'
import { NoTraceError } from '../import/unreadable-error'
import { importTrace } from '../engine/imports/import-trace'
import type { ImportReport } from '../engine/answer-schemas'
import { plural } from '../base/format'
import { InputError } from '../base/input-error'
import { note, type Printed } from './terminal/printed'
import { type Bundle, bundlesAt, openBundle } from './files/trace-files'
import { requestContext, type RequestContext, withEngine } from '../engine/engine'
import type { RunLabels } from '../trace/labels'

const PROGRESS_EVERY_MS = 1000

type FileResult = { path: string } & (ImportReport | { error: string } | { skipped: string })

/** A session's files are read as one. If that fails they are read apart, so that the others are stored. */
async function importBundle(context: RequestContext, bundle: Bundle, labels?: RunLabels): Promise<FileResult[]> {
  const [{ path, named }, ...sides] = bundle
  const { name, size, bytes } = openBundle(bundle)
  let shownAt = Date.now()
  function onProgress({ bytes: read, runs }: Progress) {
    if (Date.now() - shownAt < PROGRESS_EVERY_MS) return
    shownAt = Date.now()
    note(`${name}: ${Math.round(read / 1e6)}${size ? ` of ${Math.round(size / 1e6)}` : ''} MB, ${plural(runs, 'run')}`)
  }
  try {
    const report = await importTrace(context, bytes, { name, size, onProgress, labels })
    note([`${name}: ${report.label}, ${outcomeWords(report.runs) || 'no run'}`, ...report.notes].join('\n  '))
    return [{ path, ...report }, ...sides.map((side) => ({ path: side.path, ...report, notes: [] }))]
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    if (sides.length > 0)
      return importBundles(
        context,
        bundle.map((file) => [file]),
        labels,
      )
    if (!named && error instanceof NoTraceError) return [{ path, skipped: error.message }]
    return [{ path, error: error.message }]
  }
}

async function importBundles(context: RequestContext, bundles: Bundle[], labels?: RunLabels): Promise<FileResult[]> {
  const files: FileResult[] = []
  for (const bundle of bundles) files.push(...(await importBundle(context, bundle, labels)))
  return files
}

/** One bad file does not stop the others. A folder's files that hold no trace are passed over. */
export async function importPaths(paths: string[], { label: labels }: { label?: RunLabels } = {}): Promise<Printed> {
  const bundles = await bundlesAt(paths)
  const files = await withEngine((engine) => importBundles(requestContext(engine), bundles, labels))
  const runs = distinctRuns(files.flatMap((file) => ('runs' in file ? file.runs : [])))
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
