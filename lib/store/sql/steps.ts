import type { Hold, HoldDetail, ProxyBreakpoints, Release, StepSession } from '../../trace/hold'
import type { StepStore } from '../step-store'
import type { Database, Queries } from './database'

export const STEP_TABLES = [
  'CREATE TABLE step_sessions (id TEXT PRIMARY KEY, until BIGINT NOT NULL, body TEXT NOT NULL, breakpoints TEXT NOT NULL)',
  `CREATE TABLE step_holds (
    id TEXT PRIMARY KEY, session TEXT NOT NULL, since BIGINT NOT NULL, body TEXT NOT NULL, released TEXT, detail TEXT NOT NULL
  )`,
]

const SET_BREAKPOINTS = 'UPDATE step_sessions SET breakpoints = ? WHERE id = ?'

const breakpointsOf = async (queries: Queries, session: string) =>
  (await queries.bodies<ProxyBreakpoints>('SELECT breakpoints AS body FROM step_sessions WHERE id = ?', session))[0]

export function stepStore(database: Database): StepStore {
  async function removeLapsed(now: number): Promise<void> {
    if (!(await database.one('SELECT 1 FROM step_sessions WHERE until < ?', now))) return
    await database.write(
      (tx) => {
        tx.run('DELETE FROM step_sessions WHERE until < ?', now)
        tx.run('DELETE FROM step_holds WHERE session NOT IN (SELECT id FROM step_sessions)')
      },
      { freeing: true },
    )
  }

  return {
    now: database.now,
    async putSession({ id, breakpoints, ...body }, until) {
      await database.writeApart([
        [
          'INSERT INTO step_sessions VALUES (?, ?, ?, ?) ON CONFLICT (id) DO UPDATE SET until = excluded.until, body = excluded.body',
          id,
          until,
          JSON.stringify(body),
          JSON.stringify(breakpoints),
        ],
      ])
    },
    async sessions(now) {
      await removeLapsed(now)
      const rows = await database.all<Record<'id' | 'body' | 'breakpoints', string>>(
        'SELECT * FROM step_sessions ORDER BY id',
      )
      return Promise.all(
        rows.map(async ({ id, body, breakpoints }): Promise<StepSession> => {
          const about: Omit<StepSession, 'id' | 'breakpoints' | 'holds'> = JSON.parse(body)
          const held = 'SELECT body FROM step_holds WHERE session = ? AND released IS NULL ORDER BY since, id'
          return { id, ...about, breakpoints: JSON.parse(breakpoints), holds: await database.bodies<Hold>(held, id) }
        }),
      )
    },
    setBreakpoints: async (session, breakpoints) =>
      (await database.write((tx) => tx.change(SET_BREAKPOINTS, JSON.stringify(breakpoints), session))) > 0,

    putHold: (session, hold, detail) =>
      database.writeApart([
        [
          'INSERT INTO step_holds VALUES (?, ?, ?, ?, NULL, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body',
          hold.id,
          session,
          Date.now(),
          JSON.stringify(hold),
          JSON.stringify(detail),
        ],
      ]),
    removeHold: (id) => database.writeApart([['DELETE FROM step_holds WHERE id = ?', id]]),
    removeHolds: (session) => database.writeApart([['DELETE FROM step_holds WHERE session = ?', session]]),
    detailOf: async (id) =>
      (await database.bodies<HoldDetail>('SELECT detail AS body FROM step_holds WHERE id = ?', id))[0],
    release: (id, release) =>
      database.write(async (tx) => {
        const [session] = await tx.ids('SELECT session AS id FROM step_holds WHERE id = ? AND released IS NULL', id)
        const breakpoints = session && (await breakpointsOf(tx, session))
        if (!breakpoints) return false
        tx.run('UPDATE step_holds SET released = ? WHERE id = ?', JSON.stringify(release), id)
        if (release.action !== 'stop')
          tx.run(SET_BREAKPOINTS, JSON.stringify({ ...breakpoints, step: release.action === 'step' }), session)
        return true
      }),
    async decisions(session) {
      // In this order, so that the breakpoints are never older than a release.
      const holds = await database.all<{ id: string; released: string | null }>(
        'SELECT id, released FROM step_holds WHERE session = ?',
        session,
      )
      const releases = holds.map(({ id, released }): [string, Release | null] => [id, JSON.parse(released ?? 'null')])
      return { releases: new Map(releases), breakpoints: await breakpointsOf(database, session) }
    },
  }
}
