import { ConflictError } from '../../base/input-error'
import type { Database } from './database'
import type { ExperimentRow, ExperimentStore, Revision } from '../experiment-store'

export const EXPERIMENT_TABLES = [
  `CREATE TABLE experiments (
    id TEXT PRIMARY KEY, place INTEGER NOT NULL, owner TEXT, lease_until BIGINT, cancel_requested INTEGER NOT NULL,
    head TEXT NOT NULL
  )`,
  // Apart, so that renewing a lease does not write a large spec again.
  'CREATE TABLE experiment_specs (experiment TEXT PRIMARY KEY, body TEXT NOT NULL)',
  'CREATE TABLE trials (experiment TEXT NOT NULL, seq INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (experiment, seq))',
]

const json = JSON.stringify

function revise(run: Database['change'], id: string, { from, to }: Revision): void {
  if (!run('UPDATE experiment_specs SET body = ? WHERE experiment = ? AND body = ?', json(to), id, json(from)))
    throw new ConflictError(`Experiment ${id} has just been changed elsewhere. Load it again.`)
}

export function experimentStore(database: Database): ExperimentStore {
  const { change } = database
  const bodies = <Body>(sql: string, ...values: (string | number)[]) =>
    database.all<{ body: string }>(sql, ...values).map(({ body }): Body => JSON.parse(body))
  const rows = <Head>(rest: string, ...values: string[]) =>
    database
      .all<ExperimentRow<string>>(`SELECT head, lease_until AS "leaseUntil" FROM experiments ${rest}`, ...values)
      .map(({ head, leaseUntil }): ExperimentRow<Head> => ({ head: JSON.parse(head), leaseUntil }))

  return {
    add: async (id, head, spec, { owner, until }) =>
      database.write((run) => {
        const sql = 'INSERT INTO experiments SELECT ?, COALESCE(MAX(place), 0) + 1, ?, ?, 0, ? FROM experiments'
        run(sql, id, owner, until, json(head))
        run('INSERT INTO experiment_specs VALUES (?, ?)', id, json(spec))
      }),
    rows: async () => rows('ORDER BY place DESC'),
    row: async <Head>(id: string) => rows<Head>('WHERE id = ?', id)[0],
    spec: async <Spec>(id: string) => bodies<Spec>('SELECT body FROM experiment_specs WHERE experiment = ?', id)[0],
    attempts: async (id, from = 0) =>
      bodies('SELECT body FROM trials WHERE experiment = ? AND seq >= ? ORDER BY seq', id, from),
    addAttempt: async (id, attempt) =>
      void change(
        `INSERT INTO trials SELECT id, COALESCE((SELECT MAX(seq) FROM trials WHERE experiment = ?), -1) + 1, ?
        FROM experiments WHERE id = ?`,
        id,
        json(attempt),
        id,
      ),
    markRun: async (run) => void change('INSERT INTO experiment_runs SELECT run FROM runs WHERE id = ?', run),
    claim: async (id, head, { owner, until }, now, revision) =>
      database.write((run) => {
        const sql = `UPDATE experiments SET head = ?, owner = ?, lease_until = ?, cancel_requested = 0
          WHERE id = ? AND (lease_until IS NULL OR lease_until < ?)`
        if (!run(sql, json(head), owner, until, id, now))
          throw new ConflictError(
            `Experiment ${id} is already running. If its process has just died, try again in ten seconds.`,
          )
        if (revision) revise(run, id, revision)
      }),
    revise: async (id, revision) => revise(change, id, revision),
    async renew(id, { owner, until }) {
      const sql = 'UPDATE experiments SET lease_until = ? WHERE id = ? AND owner = ? AND cancel_requested = 0'
      return change(sql, until, id, owner) > 0
    },
    async release(id, head, owner) {
      const sql = 'UPDATE experiments SET head = ?, owner = NULL, lease_until = NULL WHERE id = ? AND owner = ?'
      change(sql, json(head), id, owner)
    },
    requestCancel: async (id) => void change('UPDATE experiments SET cancel_requested = 1 WHERE id = ?', id),
    delete: async (id) =>
      database.write((run) => {
        for (const table of ['trials', 'experiment_specs']) run(`DELETE FROM ${table} WHERE experiment = ?`, id)
        run('DELETE FROM experiments WHERE id = ?', id)
      }),
  }
}
