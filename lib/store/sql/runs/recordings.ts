import { ConflictError } from '../../../base/input-error'
import type { RecordedChange, RecordingStore } from '../../recording-store'
import { blocksOf, linesOf } from '../compress'
import type { Database, Transaction } from '../database'
import { unlist } from './write/delete-runs'
import { setLinks } from './links'
import { findRun, findRuns, newKeys } from './run-rows'
import { createRun, extendRun } from './write/write-runs'

/** A recorded run has no source that could be read again, so there is nothing to digest. */
const DIGESTS = { before: 'recorded', after: 'recorded' }
const IMPATIENT = { impatient: true }

type Block = { block: number; body: Uint8Array }

async function save(tx: Transaction, change: RecordedChange): Promise<void> {
  const { revision, from, events, links, replaces = [], requestLines = [], ...row } = change
  const { id } = row.listing
  if (replaces.length > 0) await unlist(tx, replaces)
  const stored =
    from === 0 ? createRun(tx, await newKeys(tx, 1), row, { revision, digest: DIGESTS.before }) : await findRun(tx, id)
  if (stored?.revision !== revision || !(await extendRun(tx, stored, events, { ...row, digests: DIGESTS }, from)))
    throw new ConflictError(`Run ${id} was changed or deleted while it was recorded.`)
  tx.run('UPDATE runs SET draft = NULL WHERE id = ? AND draft IS NOT NULL', id)
  if (links) setLinks(tx, [{ id, links }])
  for (const [, block] of blocksOf(requestLines))
    tx.run('INSERT INTO request_blocks (id, body) VALUES (?, ?)', id, block)
}

export const recordingStore = (database: Database): RecordingStore => ({
  save: (change) => database.write((tx) => save(tx, change), IMPATIENT),
  renew: (runs, leaseUntil) =>
    database.write((tx) => {
      const sql = 'UPDATE runs SET lease_until = ?, draft = COALESCE(?, draft) WHERE id = ? AND lease_until IS NOT NULL'
      for (const { id, draft } of runs) tx.run(sql, leaseUntil, draft ? JSON.stringify(draft) : null, id)
    }, IMPATIENT),
  async draft(id) {
    const row = await database.one<{ draft: string | null }>('SELECT draft FROM runs WHERE id = ?', id)
    return row?.draft ? JSON.parse(row.draft) : undefined
  },
  putReplayFile: (launch, runs, text) =>
    database.write(async (tx) => {
      // A run that was deleted meanwhile must not live on here.
      const stored = await findRuns(tx, runs)
      if (!runs.every((id) => stored.has(id))) return
      for (const id of runs) tx.run('INSERT INTO replay_files (launch, id) VALUES (?, ?)', launch, id)
      for (const [, block] of blocksOf(text.split('\n')))
        tx.run('INSERT INTO replay_files (launch, body) VALUES (?, ?)', launch, block)
    }),
  async replayFile(launch) {
    const sql = 'SELECT body FROM replay_files WHERE launch = ? AND body IS NOT NULL ORDER BY block'
    const blocks = await database.all<Block>(sql, launch)
    return blocks.flatMap(({ body }) => linesOf(body)).join('\n') || undefined
  },
  async *requestLines(id) {
    const sql = 'SELECT block, body FROM request_blocks WHERE id = ? AND block > ? ORDER BY block LIMIT 1'
    const after = (block: number) => database.one<Block>(sql, id, block)
    for (let row = await after(0); row; row = await after(row.block)) yield* linesOf(row.body)
  },
})
