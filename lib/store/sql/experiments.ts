import { ConflictError } from '../../base/input-error'
import type { ExperimentRow, ExperimentStore, Revision } from '../experiment-store'
import type { Database, Queries } from './database'
import { markExperimentRun } from './runs/write/reindex-runs'
import type { Statement } from './statement'

export const EXPERIMENT_TABLES = [
  `CREATE TABLE experiments (
    id TEXT PRIMARY KEY, place INTEGER NOT NULL, owner TEXT, lease_until BIGINT, cancel_requested INTEGER NOT NULL,
    head TEXT NOT NULL
  )`,
  // Apart, so that renewing a lease does not write a large spec again.
  'CREATE TABLE experiment_specs (experiment TEXT PRIMARY KEY, body TEXT NOT NULL)',
  'CREATE TABLE trials (experiment TEXT NOT NULL, seq INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (experiment, seq))',
]

export const EXPERIMENT_MAKER = "ALTER TABLE experiments ADD COLUMN made_by TEXT NOT NULL DEFAULT ''"

const json = JSON.stringify

async function revise(queries: Queries, id: string, { from, to }: Revision): Promise<void> {
  const sql = 'UPDATE experiment_specs SET body = ? WHERE experiment = ? AND body = ?'
  if (!(await queries.change(sql, json(to), id, json(from))))
    throw new ConflictError(`Experiment ${id} has just been changed elsewhere. Load it again.`)
}

export function experimentStore(database: Database): ExperimentStore {
  const change = async (...statement: Statement) => void (await database.change(...statement))
  async function rows<Head>(...[rest, ...values]: Statement): Promise<ExperimentRow<Head>[]> {
    const sql = `SELECT head, made_by AS "madeBy", lease_until AS "leaseUntil" FROM experiments ${rest}`
    return (await database.all<ExperimentRow<string>>(sql, ...values)).map((row) => ({
      ...row,
      head: JSON.parse(row.head),
    }))
  }

  return {
    add: (id, head, spec, { owner, until }, madeBy = '') =>
      database.write((tx) => {
        const sql = 'INSERT INTO experiments SELECT ?, COALESCE(MAX(place), 0) + 1, ?, ?, 0, ?, ? FROM experiments'
        tx.run(sql, id, owner, until, json(head), madeBy)
        tx.run('INSERT INTO experiment_specs VALUES (?, ?)', id, json(spec))
      }),
    rows: () => rows('ORDER BY place DESC'),
    row: async <Head>(id: string) => (await rows<Head>('WHERE id = ?', id))[0],
    spec: async <Spec>(id: string) =>
      (await database.bodies<Spec>('SELECT body FROM experiment_specs WHERE experiment = ?', id))[0],
    attempts: (id, from = 0) =>
      database.bodies('SELECT body FROM trials WHERE experiment = ? AND seq >= ? ORDER BY seq', id, from),
    addAttempt: (id, attempt, place) =>
      database.write((tx) =>
        tx.run(
          `INSERT INTO trials SELECT id, COALESCE(?, (SELECT MAX(seq) + 1 FROM trials WHERE experiment = ?), 0), ?
          FROM experiments WHERE id = ? ON CONFLICT DO NOTHING`,
          place ?? null,
          id,
          json(attempt),
          id,
        ),
      ),
    markRun: (run) => database.write((tx) => markExperimentRun(tx, run)),
    claim: (id, head, { owner, until }, now, revision) =>
      database.write(async (tx) => {
        const sql = `UPDATE experiments SET head = ?, owner = ?, lease_until = ?, cancel_requested = 0
          WHERE id = ? AND (lease_until IS NULL OR lease_until < ?)`
        if (!(await tx.change(sql, json(head), owner, until, id, now)))
          throw new ConflictError(
            `Experiment ${id} is already running. If its process has just died, try again in ten seconds.`,
          )
        if (revision) await revise(tx, id, revision)
      }),
    revise: (id, revision) => revise(database, id, revision),
    async renew(id, { owner, until }) {
      const sql = 'UPDATE experiments SET lease_until = ? WHERE id = ? AND owner = ? AND cancel_requested = 0'
      return (await database.change(sql, until, id, owner)) > 0
    },
    release: (id, head, owner) =>
      change(
        'UPDATE experiments SET head = ?, owner = NULL, lease_until = NULL WHERE id = ? AND owner = ?',
        json(head),
        id,
        owner,
      ),
    requestCancel: (id) => change('UPDATE experiments SET cancel_requested = 1 WHERE id = ?', id),
    delete: (id) =>
      database.write((tx) => {
        for (const table of ['trials', 'experiment_specs']) tx.run(`DELETE FROM ${table} WHERE experiment = ?`, id)
        tx.run('DELETE FROM experiments WHERE id = ?', id)
      }),
  }
}
