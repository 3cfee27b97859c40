import type { ImportedRun } from '../../import/build/build-run'
import type { StoredImport } from './import-run-file'

/** How far reading may get ahead of storing. It bounds the memory that a file of many runs takes. */
const AHEAD = { runs: 1500, events: 30_000 }

export interface Queued {
  stored: Promise<StoredImport>
}

interface Pending {
  run: ImportedRun
  /** Never rejects. Its value reports the run, or throws why it was not stored. */
  ended: Promise<() => void>
}

/** Lets a file be read on while its earlier runs are stored, which the store then does many at a time. */
export function newStoring() {
  const pending: Pending[] = []
  const replacing = new Set<string>()
  let events = 0

  async function endFirst(): Promise<void> {
    const first = pending.shift()
    events -= first?.run.events.length ?? 0
    const report = await first?.ended
    report?.()
  }

  /** Waits for every run, and then throws the first failure. */
  async function finish(): Promise<void> {
    const failures: unknown[] = []
    while (pending.length > 0) await endFirst().catch((error: unknown) => failures.push(error))
    replacing.clear()
    if (failures.length > 0) throw failures[0]
  }

  /** Runs are queued, and `onStored` is called, in their order. */
  async function add(run: ImportedRun, queue: () => Promise<Queued>, onStored: (stored: StoredImport) => void) {
    for (const id of run.formerIds) replacing.add(id)
    const ended = (await queue()).stored.then(
      (stored) => () => onStored(stored),
      (error: unknown) => () => {
        throw error
      },
    )
    pending.push({ run, ended })
    events += run.events.length
    while (pending.length > AHEAD.runs || events > AHEAD.events) await endFirst()
  }

  return { add, finish, isReplacing: (id: string) => replacing.has(id) }
}
