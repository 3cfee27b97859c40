import { partListsOf, storedDigestOf } from '../../../trace/files/stored-image'
import type { Transaction } from '../database'
import type { RunEvents } from './event-rows'

/** An image stays for as long as a run, or an import that is under way, holds it. */
export const IMAGE_TABLES = [
  'CREATE TABLE images (digest TEXT PRIMARY KEY, body BLOB NOT NULL)',
  'CREATE TABLE image_holders (run INTEGER NOT NULL, digest TEXT NOT NULL, PRIMARY KEY (run, digest)) WITHOUT ROWID',
  'CREATE INDEX image_holders_by_digest ON image_holders (digest)',
]

const IMAGES_PER_DELETE = 4

export const HOLD_IMAGE = 'INSERT INTO image_holders VALUES (?, ?) ON CONFLICT DO NOTHING'

export function holdImages(tx: Transaction, { run, events }: RunEvents): void {
  for (const event of events)
    for (const part of partListsOf(event).flat()) {
      const digest = storedDigestOf(part)
      if (digest) tx.run(HOLD_IMAGE, run, digest)
    }
}

/** Lets go of a few of these runs' images. False once they hold none. */
export async function releaseImages(tx: Transaction, runs: number[]): Promise<boolean> {
  const digests = await tx.ids('SELECT digest AS id FROM image_holders WHERE run IN ? LIMIT ?', runs, IMAGES_PER_DELETE)
  if (digests.length === 0) return false
  tx.run('DELETE FROM image_holders WHERE run IN ? AND digest IN ?', runs, digests)
  tx.run(
    'DELETE FROM images WHERE digest IN ? AND NOT EXISTS (SELECT 1 FROM image_holders WHERE digest = images.digest)',
    digests,
  )
  return true
}
