import type { Transaction } from '../database'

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

export function removeRequests(tx: Transaction, ids: readonly string[]): void {
  tx.run('DELETE FROM request_blocks WHERE id IN ?', ids)
  tx.run('DELETE FROM replay_files WHERE launch IN (SELECT launch FROM replay_files WHERE id IN ?)', ids)
}
