import { plural } from '../../base/format'
import { InputError } from '../../base/input-error'
import { requestContext, type RequestContext, withEngine } from '../../engine/engine'
import { findFiles } from '../../engine/imports/files/find-files'
import type { BundleOptions } from '../../engine/imports/files/import-bundle'
import { importFiles } from '../../engine/imports/files/import-files'
import type { Outcome } from '../../engine/imports/files/stamps'
import { distinctRuns, outcomeWords } from '../../import/outcome-words'
import type { RunLabels } from '../../trace/labels/labels'
import type { Server } from '../remote/connect'
import { hasServer } from '../remote/settings'
import { note, type Printed } from '../terminal/printed'

const PROGRESS_EVERY_MS = 1000

/** Where an import goes: the data folder, or `TURNSCOPE_SERVER`. */
export interface ImportTarget extends Pick<BundleOptions, 'importer'> {
  context: RequestContext
  server?: Server
}

export const withImportTarget = async <T>(work: (target: ImportTarget) => Promise<T>, mayBeDown = false): Promise<T> =>
  hasServer()
    ? (await import('../remote/import-target')).importToServer(work, mayBeDown)
    : withEngine((engine) => work({ context: requestContext(engine) }))

function whereToSee([first, second]: { id: string }[], server?: Server): string {
  if (server)
    return second ? `See them at ${server.linkTo('/runs')}` : `See it at ${server.linkTo(`/?run=${first?.id}`)}`
  return second ? 'See them on the Runs page: turnscope' : `See it with: turnscope inspect ${first?.id}`
}

export function noteReport(name: string, outcome: Outcome): void {
  if ('runs' in outcome)
    note([`${name}: ${outcome.label}, ${outcomeWords(outcome.runs) || 'no run'}`, ...outcome.notes].join('\n  '))
}

/** Tells how far a file has been read, once it has taken a while. */
function progressNotes(): BundleOptions['onProgress'] {
  let shown = { name: '', at: 0 }
  return ({ name, size }, { bytes, runs }) => {
    if (name === shown.name && Date.now() - shown.at < PROGRESS_EVERY_MS) return
    if (name === shown.name)
      note(
        `${name}: ${Math.round(bytes / 1e6)}${size ? ` of ${Math.round(size / 1e6)}` : ''} MB, ${plural(runs, 'run')}`,
      )
    shown = { name, at: Date.now() }
  }
}

/** One bad file does not stop the others. A folder's files that hold no trace are passed over. */
export async function importPaths(paths: string[], labels?: RunLabels): Promise<Printed> {
  if (paths.length === 0) throw new InputError('Name the trace files or folders to import.')
  const found = await findFiles(paths)
  const options = { labels, onProgress: progressNotes(), onOutcome: noteReport }
  const { files, server } = await withImportTarget(async ({ context, importer, server }) => ({
    files: await importFiles(context, found, { ...options, importer }),
    server,
  }))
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
    whereToSee(runs, server),
  ]
  return { json: { runs, files }, text: lines.filter(Boolean).join('\n'), status: errors.length > 0 ? 2 : 0 }
}
