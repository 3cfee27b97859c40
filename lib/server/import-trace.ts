import type { ImportedRun } from '../import/build/build-run'
import { type ReadOptions, readTrace } from '../import/read-trace'
import type { Bytes } from '../import/text-chunks'
import { plural } from '../text/format'
import { InputError } from '../text/input-error'
import { RUN_FILE_FORMAT } from '../trace/run-file'
import { environmentKeys } from './access'
import type { Engine } from './engine'
import { type Stored, storeRunFile } from './import-run-file'
import { newStoring, type Queued } from './import-storing'
import { queueRun } from './runs'

export interface ImportReport {
  format: string
  label: string
  runs: Pick<Stored, 'id' | 'outcome'>[]
  /** What was left unread, assumed or not stored. */
  notes: string[]
}

const MOST_NOTES = 10

/** An old copy of a log must not undo a newer one. */
async function queueTrace(engine: Engine, run: ImportedRun): Promise<Queued> {
  const { id, events } = run
  const head = engine.store.head(id)
  if (((await head)?.eventCount ?? 0) > events.length) {
    const note = 'A longer form of the run is stored already, and was kept. Delete that run to import this form.'
    return { stored: Promise.resolve({ id, outcome: 'unchanged', note }) }
  }
  const { stored } = await queueRun(engine, run, head)
  return { stored: stored.then((outcome) => ({ id, outcome })) }
}

/** Stores the runs of a file, each whole or not at all. Doing it again changes nothing, and a grown file updates its runs. */
export async function importTrace(
  engine: Engine,
  bytes: Bytes,
  options: Omit<ReadOptions, 'onRun'> = {},
): Promise<ImportReport> {
  const keys = [...environmentKeys(), ...engine.pool.secretValues(), ...(options.keys ?? [])]
  const runs: ImportReport['runs'] = []
  const told = new Set<string>()
  const storing = newStoring()
  function report(run: ImportedRun, format: string, { note, ...stored }: Stored): void {
    runs.push(stored)
    const [first] = run.events
    const own = (format !== RUN_FILE_FORMAT && first?.type === 'run-started' && first.imported?.notes) || []
    for (const each of note ? [note] : own) if (told.size < MOST_NOTES) told.add(each)
  }
  async function onRun(run: ImportedRun, format: string): Promise<void> {
    if (format === RUN_FILE_FORMAT) report(run, format, await storeRunFile(engine, run, keys))
    else
      await storing.add(
        run,
        () => queueTrace(engine, run),
        (stored) => report(run, format, stored),
      )
  }
  try {
    const { format, label, notes } = await readTrace(bytes, { ...options, keys, onRun }).finally(storing.finish)
    return { format, label, runs, notes: [...notes, ...told] }
  } catch (error) {
    if (!(error instanceof InputError) || runs.length === 0) throw error
    throw new InputError(`${error.message} What came before that is stored: ${plural(runs.length, 'run')}.`)
  }
}
