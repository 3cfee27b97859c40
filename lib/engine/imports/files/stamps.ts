import { resolve } from 'node:path'
import manifest from '../../../../package.json'
import { describedAgentOf } from '../../../import/sessions/agent-meta'
import type { Store } from '../../../store/store'
import type { ImportReport } from '../../answer-schemas'
import { type Bundle, bundleFiles, type FoundFile } from './bundles'

/** `skipped` says why the file is no trace. */
export type Outcome = ImportReport | { error: string } | { skipped: string }

export type Stamps = Awaited<ReturnType<typeof loadStamps>>

/** Remembers what came of each file, so that one which has not changed need not be read. */
export async function loadStamps({ files }: Store) {
  const known = new Map((await files.all()).map((file) => [file.path, file]))
  // A new release may read a file better.
  const stampOf = ({ stamp }: FoundFile) => `${manifest.version} ${stamp}`

  return {
    wasRead: (path: string) => known.has(resolve(path)),
    /** Undefined if the file is new or has changed. */
    outcomeOf(file: FoundFile): Outcome | undefined {
      const stored = known.get(resolve(file.path))
      return stored?.stamp === stampOf(file) ? JSON.parse(stored.result) : undefined
    },
    async save(outcomes: [FoundFile, Outcome][]): Promise<void> {
      const rows = outcomes
        .filter(([file]) => file.stamp)
        .map(([file, outcome]) => ({ path: resolve(file.path), stamp: stampOf(file), result: JSON.stringify(outcome) }))
      await files.put(rows)
      for (const row of rows) known.set(row.path, row)
    },
  }
}

/** The `due` files, grouped by session. The store joins them to what it has of the session's other files. */
export function dueBundles(files: FoundFile[], due: FoundFile[], stamps: Stamps): Promise<Bundle[]> {
  const paths = new Set(due.map(({ path }) => path))
  // A sub-agent's description is written before its log, and means nothing without it.
  const describesNewLog = (log: string) => paths.has(log) && !stamps.wasRead(log)
  const isDue = ({ path }: FoundFile) =>
    paths.has(path) || (describedAgentOf(path) !== undefined && describesNewLog(path.replace(/meta\.json$/, 'jsonl')))
  return bundleFiles(files.filter(isDue))
}
