import { hash } from 'node:crypto'
import type { Database, Transaction } from '../database'
import { insertRows } from '../insert-rows'

/** Keys by which an imported run is found when more of it arrives. Only their digests are kept. */
export const LINK_TABLES = [
  'CREATE TABLE links (link TEXT NOT NULL, at BIGINT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (link, at, id)) WITHOUT ROWID',
  'CREATE UNIQUE INDEX links_by_id ON links (id, link)',
]

/** Many runs can have one link, as all that end in the same greeting do. */
const NEWEST = 8

const digestOf = (link: string) => hash('sha256', link, 'base64url').slice(0, 14)

/** In place of those that each had. */
export function setLinks(tx: Transaction, runs: readonly { id: string; links: readonly string[] }[]): void {
  const now = Date.now()
  const rows = runs.flatMap(({ id, links }) => {
    const digests = links.map(digestOf)
    tx.run('DELETE FROM links WHERE id = ? AND link NOT IN ?', id, digests)
    return digests.map((digest) => [digest, now, id])
  })
  insertRows(tx, 'links', rows, 'ON CONFLICT DO NOTHING')
}

export async function findLinked(database: Database, links: readonly string[], most = NEWEST): Promise<string[]> {
  const wanted = new Map<string, number>()
  for (const link of links.map(digestOf)) wanted.set(link, (wanted.get(link) ?? most) + 1)
  // Most links are new, so one statement rules those out.
  const known = new Set(await database.ids('SELECT DISTINCT link AS id FROM links WHERE link IN ?', [...wanted.keys()]))
  const found = await Promise.all(
    [...wanted].flatMap(([link, limit]) =>
      known.has(link)
        ? database.ids('SELECT id FROM links WHERE link = ? ORDER BY at DESC, id DESC LIMIT ?', link, limit)
        : [],
    ),
  )
  return [...new Set(found.flat())]
}
