import { ConflictError, InputError, messageOf } from '../text/input-error'
import { RunEvent } from '../trace/events'
import { type Database, openDatabase } from './database'
import { migrate } from './migrate'
import type { RunHead, Store } from './store'

const NO_LIMIT = 2 ** 31 - 1

/** Stored events were checked when written. A set-up is parsed again so that it gains the defaults of newer settings. */
function readEvent({ body }: { body: string }): RunEvent {
  const event: RunEvent = JSON.parse(body)
  return event.type === 'run-started' || event.type === 'setup-changed' ? RunEvent.parse(event) : event
}

async function openMigrated(file: string): Promise<Database> {
  try {
    const database = await openDatabase(file)
    migrate(database)
    return database
  } catch (error) {
    const next = 'It was left as it is. Set TURNSCOPE_HOME to use another data folder.'
    throw new InputError(`Cannot open the database ${file}: ${messageOf(error)}. ${next}`)
  }
}

export async function openSqliteStore(file: string): Promise<Store> {
  const database = await openMigrated(file)
  const change = async (sql: string, ...values: (string | number)[]) => database.write((run) => run(sql, ...values))

  return {
    async append(events, { listing, leaseUntil, durable }) {
      const { id, createdAt } = listing
      const expected = events[0]?.seq ?? 0
      const row = [expected + events.length, leaseUntil, JSON.stringify(listing), id]
      const bodies = events.map((event) => JSON.stringify(event))
      database.write((run) => {
        const claimed =
          expected === 0
            ? run(
                'INSERT INTO runs (event_count, lease_until, listing, id, created_at) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING',
                ...row,
                createdAt,
              )
            : run(
                `UPDATE runs SET event_count = ?, lease_until = ?, listing = ?,
                  cancel_requested = CASE WHEN lease_until IS NULL THEN 0 ELSE cancel_requested END
                WHERE id = ? AND event_count = ?`,
                ...row,
                expected,
              )
        if (claimed === 0) throw new ConflictError(`Run ${id} was just changed by another tab or process.`)
        for (const [index, body] of bodies.entries())
          run('INSERT INTO events VALUES (?, ?, ?)', id, expected + index, body)
      }, durable)
    },
    events: async (id, from = 0, limit = NO_LIMIT) =>
      database
        .all<{ body: string }>(
          'SELECT body FROM events WHERE run_id = ? AND seq >= ? ORDER BY seq LIMIT ?',
          id,
          from,
          limit,
        )
        .map(readEvent),
    head: async (id) =>
      database.all<RunHead>(
        'SELECT event_count AS "eventCount", lease_until AS "leaseUntil" FROM runs WHERE id = ?',
        id,
      )[0],
    renew: async (id, until) =>
      (await change(
        'UPDATE runs SET lease_until = ? WHERE id = ? AND lease_until IS NOT NULL AND cancel_requested = 0',
        until,
        id,
      )) > 0,
    requestCancel: async (id) => void (await change('UPDATE runs SET cancel_requested = 1 WHERE id = ?', id)),
    expired: async (now) =>
      database.all<{ id: string }>('SELECT id FROM runs WHERE lease_until < ?', now).map(({ id }) => id),
    runs: async (limit, { createdAt, id } = { createdAt: Number.MAX_SAFE_INTEGER, id: '' }) =>
      database
        .all<{ listing: string }>(
          'SELECT listing FROM runs WHERE (created_at, id) < (?, ?) ORDER BY created_at DESC, id DESC LIMIT ?',
          createdAt,
          id,
          limit,
        )
        .map(({ listing }) => JSON.parse(listing)),
    deleteRun: async (id) =>
      database.write((run) => {
        run('DELETE FROM events WHERE run_id = ?', id)
        run('DELETE FROM runs WHERE id = ?', id)
      }),

    scenarios: async () =>
      database
        .all<{ id: string; body: string }>('SELECT id, body FROM scenarios')
        .map(({ id, body }) => ({ id, body: JSON.parse(body) })),
    saveScenario: async (id, body) =>
      void (await change(
        'INSERT INTO scenarios VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body',
        id,
        JSON.stringify(body),
      )),
    deleteScenario: async (id) => void (await change('DELETE FROM scenarios WHERE id = ?', id)),

    close: async () => database.close(),
  }
}
