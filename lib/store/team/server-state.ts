import type { Database, Queries } from '../sql/database'

export const SERVER_STATE_TABLES = [
  `CREATE TABLE server_state (revocations BIGINT NOT NULL, address TEXT)`,
  `INSERT INTO server_state (revocations) VALUES (0)`,
  `CREATE TABLE sign_in_attempts (source TEXT PRIMARY KEY, attempts BIGINT NOT NULL, ends_at BIGINT NOT NULL)`,
]

/** A write that may take access away. It is counted, so that each process knows to check its open streams and turns. */
export const revoking = (db: Database, work: (tx: Queries) => Promise<unknown>): Promise<void> =>
  db.write(async (tx) => {
    await work(tx)
    await tx.change('UPDATE server_state SET revocations = revocations + 1')
  })

interface State {
  revocations: number
  /** Where people reach the server that was started last. */
  address: string | null
}

interface Attempts {
  attempts: number
  endsAt: number
}

/** What the processes of one server share. */
export const serverStateOf = (db: Database) => ({
  read: async (): Promise<State> =>
    (await db.one<State>('SELECT revocations, address FROM server_state')) ?? { revocations: 0, address: null },
  setAddress: (address: string) => db.change('UPDATE server_state SET address = ?', address),
  /** Counts an attempt, unless the source has had the `most` that its window allows. Then it gives the window's end. */
  async countAttempt(source: string, most: number, windowMs: number): Promise<number | undefined> {
    const now = Date.now()
    const sql = 'SELECT attempts, ends_at AS "endsAt" FROM sign_in_attempts WHERE source = ? AND ends_at > ?'
    const blockedUntil = async (queries: Queries) => {
      const row = await queries.one<Attempts>(sql, source, now)
      return row && row.attempts >= most ? row.endsAt : undefined
    }
    // A flood that is already refused takes no lock.
    return (
      (await blockedUntil(db)) ??
      db.write(async (tx) => {
        const until = await blockedUntil(tx)
        await tx.change('DELETE FROM sign_in_attempts WHERE ends_at <= ?', now)
        await tx.change(
          `INSERT INTO sign_in_attempts (source, attempts, ends_at) VALUES (?, 1, ?)
           ON CONFLICT (source) DO UPDATE SET attempts = sign_in_attempts.attempts + 1`,
          source,
          now + windowMs,
        )
        return until
      })
    )
  },
})
