import type { RunStore } from '../../../run-store'
import type { Database } from '../../database'
import { inBatches, type Waiting } from '../../in-batches'

interface Renewal extends Waiting<boolean> {
  id: string
  until: number
}

const RENEW = `UPDATE runs SET lease_until = ?
  WHERE id IN ? AND lease_until IS NOT NULL AND cancel_requested = 0 RETURNING id`

export function runLeases(database: Database): Pick<RunStore, 'renew' | 'requestCancel' | 'expired'> {
  async function renewAll(renewals: Renewal[]): Promise<void> {
    const [ids, until] = [renewals.map(({ id }) => id), Math.max(...renewals.map((each) => each.until))]
    try {
      const held = new Set(await database.write((tx) => tx.ids(RENEW, until, ids)))
      for (const renewal of renewals) renewal.resolve(held.has(renewal.id))
    } catch (error) {
      for (const renewal of renewals) renewal.reject(error)
    }
  }
  const enqueue = inBatches(({ length }) => length, renewAll)

  return {
    renew: (id, until) => new Promise((resolve, reject) => enqueue({ id, until, resolve, reject })),
    requestCancel: async (id) => void (await database.change('UPDATE runs SET cancel_requested = 1 WHERE id = ?', id)),
    expired: (now) => database.ids('SELECT id FROM runs WHERE lease_until < ?', now),
  }
}
