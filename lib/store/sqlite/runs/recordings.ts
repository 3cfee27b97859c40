import { ConflictError } from '../../../base/input-error'
import type { RecordedChange, RecordingStore } from '../../recording-store'
import { blocksOf, linesOf } from '../compress'
import type { Write } from '../connect'
import type { Database } from '../database'
import { setLinks } from './links'
import { replaceModelCalls } from './model-calls'
import { findRun, removeRun } from './run-rows'
import { discard } from './staging'
import { createRun, extendRun } from './write-runs'

export const RECORDING_TABLES = [
  // The raw requests of a recorded run, by its id, which stays when its events are amended.
  'CREATE TABLE request_blocks (block INTEGER PRIMARY KEY, id TEXT NOT NULL, body BLOB NOT NULL)',
  'CREATE INDEX request_blocks_by_id ON request_blocks (id)',
  // A launch's file for replay: a row for each block of its lines, and one with no body for each of its runs.
  'CREATE TABLE replay_files (block INTEGER PRIMARY KEY, launch TEXT NOT NULL, id TEXT, body BLOB)',
  'CREATE INDEX replay_files_by_launch ON replay_files (launch)',
  'CREATE INDEX replay_files_by_id ON replay_files (id)',
  // What a reply that the proxy is passing on has said so far.
  'ALTER TABLE runs ADD COLUMN draft TEXT',
]

/** A recorded run has no source that could be read again, so there is nothing to digest. */
const DIGESTS = { before: 'recorded', after: 'recorded' }

export function removeRequests(write: Write, id: string): void {
  write('DELETE FROM request_blocks WHERE id = ?', id)
  write('DELETE FROM replay_files WHERE launch IN (SELECT launch FROM replay_files WHERE id = ?)', id)
}

export function recordingStore(database: Database): RecordingStore {
  function remove(write: Write, id: string): void {
    const stored = findRun(database, id)
    if (!stored) return
    removeRun(write, stored)
    discard(write, stored.run)
    replaceModelCalls(database, write, [stored.run], [])
    removeRequests(write, id)
    setLinks(write, id, [])
  }

  function save(
    write: Write,
    { revision, from, events, links, replaces = [], requestLines = [], ...row }: RecordedChange,
  ) {
    const { id } = row.listing
    for (const former of replaces) remove(write, former)
    if (from === 0) {
      createRun(database, write, row.listing)
      write('UPDATE runs SET revision = ?, digest = ? WHERE id = ?', revision, DIGESTS.before, id)
    }
    const stored = findRun(database, id)
    if (stored?.revision !== revision)
      throw new ConflictError(`Run ${id} was changed or deleted while it was recorded.`)
    extendRun(database, write, stored, events, { ...row, digests: DIGESTS }, from)
    write('UPDATE runs SET draft = NULL WHERE id = ? AND draft IS NOT NULL', id)
    if (links) setLinks(write, id, links)
    for (const [, block] of blocksOf(requestLines))
      write('INSERT INTO request_blocks (id, body) VALUES (?, ?)', id, block)
  }

  return {
    save: async (change) => database.writeNow((write) => save(write, change)),
    renew: async (runs, leaseUntil) =>
      database.writeNow((write) => {
        const sql =
          'UPDATE runs SET lease_until = ?, draft = COALESCE(?, draft) WHERE id = ? AND lease_until IS NOT NULL'
        for (const { id, draft } of runs) write(sql, leaseUntil, draft ? JSON.stringify(draft) : null, id)
      }),
    async draft(id) {
      const [row] = database.all<{ draft: string | null }>('SELECT draft FROM runs WHERE id = ?', id)
      return row?.draft ? JSON.parse(row.draft) : undefined
    },
    putReplayFile: async (launch, runs, text) =>
      database.write((write) => {
        // A run that was deleted meanwhile must not live on here.
        if (!runs.every((id) => findRun(database, id))) return
        for (const id of runs) write('INSERT INTO replay_files (launch, id) VALUES (?, ?)', launch, id)
        for (const [, block] of blocksOf(text.split('\n')))
          write('INSERT INTO replay_files (launch, body) VALUES (?, ?)', launch, block)
      }),
    async replayFile(launch) {
      const sql = 'SELECT body FROM replay_files WHERE launch = ? AND body IS NOT NULL ORDER BY block'
      return (
        database
          .all<{ body: Uint8Array }>(sql, launch)
          .flatMap(({ body }) => linesOf(body))
          .join('\n') || undefined
      )
    },
    async *requestLines(id) {
      const sql = 'SELECT block, body FROM request_blocks WHERE id = ? AND block > ? ORDER BY block LIMIT 1'
      const after = (block: number) => database.all<{ block: number; body: Uint8Array }>(sql, id, block)[0]
      for (let row = after(0); row; row = after(row.block)) yield* linesOf(row.body)
    },
  }
}
