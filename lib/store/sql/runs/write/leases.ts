import type { RunStore } from '../../../run-store'
import type { Database } from '../../database'
import { batched } from '../../in-batches'

const RENEW = `UPDATE runs SET lease_until = ?
  WHERE id IN ? AND lease_until IS NOT NULL AND cancel_requested = 0 RETURNING id`

export function runLeases(database: Database): Pick<RunStore, 'renew' | 'requestCancel' | 'expired'> {
  const renew = batched(async (renewals: { id: string; until: number }[]) => {
    const ids = renewals.map(({ id }) => id)
    const until = Math.max(...renewals.map((each) => each.until))
    const held = new Set(await database.write((tx) => tx.ids(RENEW, until, ids)))
    return ({ id }) => held.has(id)
  })

  return {
    renew: (id, until) => renew({ id, until }),
    requestCancel: async (id) => void (await database.change('UPDATE runs SET cancel_requested = 1 WHERE id = ?', id)),
    expired: (now) => database.ids('SELECT id FROM runs WHERE lease_until < ?', now),
  }
}
