import type { Database } from '../sql/database'

/** Money is in whole billionths of a dollar, so that a reservation and its release cancel exactly. */
export const LENT_SPEND_TABLES = [
  `CREATE TABLE lent_spend (
    project TEXT NOT NULL, day TEXT NOT NULL, person TEXT NOT NULL,
    spent BIGINT NOT NULL DEFAULT 0, unreported BIGINT NOT NULL DEFAULT 0,
    reserved BIGINT NOT NULL, reserved_at BIGINT NOT NULL, calls BIGINT NOT NULL DEFAULT 1,
    PRIMARY KEY (project, day, person)
  )`,
]

/** One person's use of one project's lent keys on one day. */
export interface Account {
  project: string
  day: string
  person: string
}

export interface Balance {
  spentUsd: number
  /** Reserved, or kept for calls that never reported their usage. */
  heldUsd: number
  /** The part of `heldUsd` that is not settled yet, and when the last of it was reserved. */
  reservedUsd: number
  reservedAt: number
}

const whole = (usd: number) => Math.round(usd * 1e9)
const usd = (sum: string) => `CAST(${sum} AS DOUBLE PRECISION) / 1000000000`
const USED = `${usd('spent')} AS "spentUsd", ${usd('reserved + unreported')} AS "heldUsd"`
const ACCOUNT = 'project = ? AND day = ? AND person = ?'
const keyOf = ({ project, day, person }: Account) => [project, day, person]

export const spendStore = (database: Database) => ({
  /** False if it would pass the budget. One statement decides, whichever process asks. */
  async reserve(account: Account, amountUsd: number, budgetUsd: number, now: number): Promise<boolean> {
    if (whole(amountUsd) > whole(budgetUsd)) return false
    const changed = await database.change(
      `INSERT INTO lent_spend (project, day, person, reserved, reserved_at) VALUES (?, ?, ?, ?, ?)
       ON CONFLICT (project, day, person) DO UPDATE
       SET reserved = lent_spend.reserved + excluded.reserved, reserved_at = excluded.reserved_at, calls = lent_spend.calls + 1
       WHERE lent_spend.spent + lent_spend.unreported + lent_spend.reserved + excluded.reserved <= ?`,
      ...keyOf(account),
      whole(amountUsd),
      now,
      whole(budgetUsd),
    )
    return changed > 0
  },

  /** Where the cost is not known, all that was reserved stays held. */
  async settle(account: Account, reservedUsd: number, costUsd: number | undefined): Promise<void> {
    await database.change(
      `UPDATE lent_spend SET reserved = reserved - ?, spent = spent + ?, unreported = unreported + ? WHERE ${ACCOUNT}`,
      whole(reservedUsd),
      whole(costUsd ?? 0),
      costUsd === undefined ? whole(reservedUsd) : 0,
      ...keyOf(account),
    )
  },

  async balance(account: Account): Promise<Balance> {
    const sql = `SELECT ${USED}, ${usd('reserved')} AS "reservedUsd", reserved_at AS "reservedAt" FROM lent_spend WHERE ${ACCOUNT}`
    const balance = await database.one<Balance>(sql, ...keyOf(account))
    return balance ?? { spentUsd: 0, heldUsd: 0, reservedUsd: 0, reservedAt: 0 }
  },

  since: (project: string, day: string) =>
    database.all<{ person: string; day: string; spentUsd: number; heldUsd: number; calls: number }>(
      `SELECT person, day, ${USED}, calls FROM lent_spend WHERE project = ? AND day >= ? ORDER BY day, person`,
      project,
      day,
    ),
})

export type SpendStore = ReturnType<typeof spendStore>
