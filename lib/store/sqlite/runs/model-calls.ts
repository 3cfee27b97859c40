import type { RunEvent } from '../../../trace/events'
import type { Write } from '../connect'
import type { Database } from '../database'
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
export function replaceModelCalls(database: Database, write: Write, removed: number[], added: Holder[]): void {
  const [among, keys] = ['run IN (SELECT value FROM json_each(?))', JSON.stringify(removed)]
  const gone = database.all<{ fingerprint: string }>(`SELECT fingerprint FROM model_calls WHERE ${among}`, keys)
  for (const table of ['model_calls', 'runs_miscounted']) write(`DELETE FROM ${table} WHERE ${among}`, keys)
  const rows = added.flatMap(rowsOf)
  insertRows(write, 'model_calls', rows)
  write(
    `INSERT INTO runs_miscounted SELECT DISTINCT run FROM model_calls
    WHERE fingerprint IN (SELECT value FROM json_each(?)) AND counted <> (${IS_FIRST}) ON CONFLICT DO NOTHING`,
    JSON.stringify([...gone.map(({ fingerprint }) => fingerprint), ...rows.map(([fingerprint]) => fingerprint)]),
  )
}

export const hasRepeatedCalls = (database: Database, run: number): boolean =>
  database.all('SELECT 1 FROM model_calls WHERE run = ? AND counted = 0 LIMIT 1', run).length > 0

export const modelCallStore = (database: Database): Pick<RunStore, 'miscounted' | 'repeatedCalls'> => ({
  miscounted: async () => database.ids('SELECT id FROM runs_miscounted CROSS JOIN runs USING (run)'),
  async repeatedCalls(id) {
    const rows = database.all<{ fingerprint: string }>(
      `SELECT fingerprint FROM runs JOIN model_calls USING (run) WHERE id = ? AND NOT (${IS_FIRST})`,
      id,
    )
    return new Set(rows.map(({ fingerprint }) => fingerprint))
  },
})
