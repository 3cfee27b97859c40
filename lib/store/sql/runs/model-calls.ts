import type { RunEvent } from '../../../trace/events'
import type { Database, Transaction } from '../database'
import { insertRows } from '../insert-rows'
import type { RunStore } from '../../run-store'

/*
 * A model call that several imported runs hold is counted by one of them: the first by `rank`. `counted` is what a run's
 * events say. Whenever a run comes or goes, the runs whose events now say the wrong thing are listed as miscounted.
 */
export const MODEL_CALL_TABLES = [
  `CREATE TABLE model_calls (
    fingerprint TEXT NOT NULL, rank TEXT NOT NULL, run INTEGER NOT NULL, counted INTEGER NOT NULL,
    PRIMARY KEY (fingerprint, rank, run)
  ) WITHOUT ROWID`,
  'CREATE INDEX model_calls_by_run ON model_calls (run)',
  'CREATE TABLE runs_miscounted (run INTEGER PRIMARY KEY)',
]

interface Holder {
  run: number
  id: string
  events: readonly RunEvent[]
}

const IS_FIRST = `NOT EXISTS (
  SELECT 1 FROM model_calls AS other WHERE other.fingerprint = model_calls.fingerprint AND other.rank < model_calls.rank
)`

/**
 * The run that made the call ranks first. Where no source says which did, it is taken to be the one that ended first. The
 * proxy's runs all tie for first, since it saw each of their calls made.
 */
function rowsOf({ run, id, events }: Holder): [string, string, number, number][] {
  const end = Math.floor(events.findLast(({ at }) => at !== null)?.at ?? 0)
  const rank = `${end.toString(36).padStart(9, '0')}${id}`
  const rows = new Map<string, [string, string, number, number]>()
  for (const event of events)
    if ('fingerprint' in event && event.fingerprint)
      rows.set(event.fingerprint, [
        event.fingerprint,
        event.proxied ? '' : `${event.inherited ? 1 : 0}${rank}`,
        run,
        event.repeated ? 0 : 1,
      ])
  return [...rows.values()]
}

/** Forgets the calls of the `removed` runs, and notes those in the `added` events. */
export async function replaceModelCalls(tx: Transaction, removed: number[], added: Holder[]): Promise<void> {
  let gone: string[] = []
  if (removed.length > 0) {
    tx.run('DELETE FROM runs_miscounted WHERE run IN ?', removed)
    gone = await tx.ids('DELETE FROM model_calls WHERE run IN ? RETURNING fingerprint AS id', removed)
  }
  const rows = added.flatMap(rowsOf)
  insertRows(tx, 'model_calls', rows)
  if (gone.length + rows.length > 0)
    tx.run(
      `INSERT INTO runs_miscounted SELECT DISTINCT run FROM model_calls
      WHERE fingerprint IN ? AND (counted = 1) <> (${IS_FIRST}) ON CONFLICT DO NOTHING`,
      [...gone, ...rows.map(([fingerprint]) => fingerprint)],
    )
}

export const hasRepeatedCalls = async (tx: Transaction, run: number): Promise<boolean> =>
  Boolean(await tx.one('SELECT 1 FROM model_calls WHERE run = ? AND counted = 0 LIMIT 1', run))

export const modelCallStore = (database: Database): Pick<RunStore, 'miscounted' | 'repeatedCalls'> => ({
  miscounted: () => database.ids('SELECT id FROM runs WHERE run IN (SELECT run FROM runs_miscounted)'),
  async repeatedCalls(id) {
    const sql = `SELECT fingerprint AS id FROM runs JOIN model_calls USING (run) WHERE runs.id = ? AND NOT (${IS_FIRST})`
    return new Set(await database.ids(sql, id))
  },
})
