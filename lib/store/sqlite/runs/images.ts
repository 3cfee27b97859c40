import { partListsOf, storedDigestOf } from '../../../trace/files/stored-image'
import type { Write } from '../connect'
import type { Database } from '../database'
import type { RunEvents } from './event-rows'

/** An image stays for as long as a run, or an import that is under way, holds it. */
export const IMAGE_TABLES = [
  'CREATE TABLE images (digest TEXT PRIMARY KEY, body BLOB NOT NULL)',
  'CREATE TABLE image_holders (run INTEGER NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (run, digest)) WITHOUT ROWID',
  'CREATE INDEX image_holders_by_digest ON image_holders (digest)',
]

export const HOLD_IMAGE = 'INSERT INTO image_holders VALUES (?, ?) ON CONFLICT DO NOTHING'

export function holdImages(write: Write, { run, events }: RunEvents): void {
  for (const event of events)
    for (const part of partListsOf(event).flat()) {
      const digest = storedDigestOf(part)
      if (digest) write(HOLD_IMAGE, run, digest)
    }
}

export function* releaseImages(database: Database, write: Write, run: number): Generator<void> {
  for (const { digest } of database.all<{ digest: string }>('SELECT digest FROM image_holders WHERE run = ?', run)) {
    write('DELETE FROM image_holders WHERE run = ? AND digest = ?', run, digest)
    write(
      'DELETE FROM images WHERE digest = ? AND NOT EXISTS (SELECT 1 FROM image_holders WHERE digest = ?)',
      digest,
      digest,
    )
    yield
  }
}
