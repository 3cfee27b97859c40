import type { Hold, ProxyBreakpoints, Release, StepSession } from '../../trace/hold'
import type { StepStore } from '../step-store'
import type { Database } from './database'

export const STEP_TABLES = [
  'CREATE TABLE step_sessions (id TEXT PRIMARY KEY, until BIGINT NOT NULL, body TEXT NOT NULL, breakpoints TEXT NOT NULL)',
  `CREATE TABLE step_holds (
    id TEXT PRIMARY KEY, session TEXT NOT NULL, since BIGINT NOT NULL, body TEXT NOT NULL, released TEXT, detail TEXT NOT NULL
  )`,
]

export function stepStore(database: Database): StepStore {
  const bodies = <Body>(sql: string, value: string) =>
    database.all<{ body: string }>(sql, value).map(({ body }): Body => JSON.parse(body))
  const breakpointsOf = (session: string) =>
    bodies<ProxyBreakpoints>('SELECT breakpoints AS body FROM step_sessions WHERE id = ?', session)[0]
  const SET_BREAKPOINTS = 'UPDATE step_sessions SET breakpoints = ? WHERE id = ?'

  function removeLapsed(now: number): void {
    if (database.ids('SELECT id FROM step_sessions WHERE until < ?', now).length === 0) return
    database.free((run) => {
      run('DELETE FROM step_sessions WHERE until < ?', now)
      run('DELETE FROM step_holds WHERE session NOT IN (SELECT id FROM step_sessions)')
    })
  }

  return {
    async putSession({ id, breakpoints, ...body }, until) {
      await database.writeOnThread([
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
      removeLapsed(now)
      return database
        .all<Record<'id' | 'body' | 'breakpoints', string>>('SELECT * FROM step_sessions ORDER BY id')
        .map(({ id, body, breakpoints }): StepSession => {
          const about: Omit<StepSession, 'id' | 'breakpoints' | 'holds'> = JSON.parse(body)
          const held = 'SELECT body FROM step_holds WHERE session = ? AND released IS NULL ORDER BY since, id'
          return { id, ...about, breakpoints: JSON.parse(breakpoints), holds: bodies<Hold>(held, id) }
        })
    },
    setBreakpoints: async (session, breakpoints) =>
      database.change(SET_BREAKPOINTS, JSON.stringify(breakpoints), session) > 0,

    putHold: (session, hold, detail) =>
      database.writeOnThread([
        [
          'INSERT INTO step_holds VALUES (?, ?, ?, ?, NULL, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body',
          hold.id,
          session,
          Date.now(),
          JSON.stringify(hold),
          JSON.stringify(detail),
        ],
      ]),
    removeHold: (id) => database.writeOnThread([['DELETE FROM step_holds WHERE id = ?', id]]),
    removeHolds: (session) => database.writeOnThread([['DELETE FROM step_holds WHERE session = ?', session]]),
    async detailOf(id) {
      const [row] = database.all<{ detail: string }>('SELECT detail FROM step_holds WHERE id = ?', id)
      return row && JSON.parse(row.detail)
    },
    release: async (id, release) =>
      database.write((run) => {
        const [session] = database.ids('SELECT session AS id FROM step_holds WHERE id = ? AND released IS NULL', id)
        const breakpoints = session && breakpointsOf(session)
        if (!breakpoints) return false
        run('UPDATE step_holds SET released = ? WHERE id = ?', JSON.stringify(release), id)
        if (release.action !== 'stop')
          run(SET_BREAKPOINTS, JSON.stringify({ ...breakpoints, step: release.action === 'step' }), session)
        return true
      }),
    async decisions(session) {
      // In this order, so that the breakpoints are never older than a release.
      const releases = database
        .all<{ id: string; released: string | null }>('SELECT id, released FROM step_holds WHERE session = ?', session)
        .map(({ id, released }): [string, Release | null] => [id, JSON.parse(released ?? 'null')])
      return { releases: new Map(releases), breakpoints: breakpointsOf(session) }
    },
  }
}
