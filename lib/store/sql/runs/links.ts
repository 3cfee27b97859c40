import { hash } from 'node:crypto'
import type { Queries, Transaction } from '../database'
import { insertRows } from '../insert-rows'

/** Keys by which an imported run is found when more of it arrives. Only their digests are kept. */
export const LINK_TABLES = [
  'CREATE TABLE links (link TEXT NOT NULL, at BIGINT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (link, at, id)) WITHOUT ROWID',
  'CREATE UNIQUE INDEX links_by_id ON links (id, link)',
]

/** Many runs can have one link, as all that end in the same greeting do. */
const NEWEST = 8

const digestOf = (link: string) => hash('sha256', link, 'base64url').slice(0, 14)

const newestOf = (link: string) => `SELECT links.id FROM links WHERE link = ${link} ORDER BY at DESC, links.id DESC`

/** In place of those that each had. */
export function setLinks(tx: Transaction, runs: readonly { id: string; links: readonly string[] }[]): void {
  const now = tx.now()
  const rows = runs.flatMap(({ id, links }) => {
    const digests = links.map(digestOf)
    tx.run('DELETE FROM links WHERE id = ? AND link NOT IN ?', id, digests)
    return digests.map((digest) => [digest, now, id])
  })
  insertRows(tx, 'links', rows, 'ON CONFLICT DO NOTHING')
}

export async function findLinked(database: Queries, links: readonly string[], most = NEWEST): Promise<string[]> {
  if (links.length === 0) return []
  const wanted = new Map<string, number>()
  for (const link of links.map(digestOf)) wanted.set(link, (wanted.get(link) ?? most) + 1)
  // Most links are new, or have one run, so one statement settles those.
  const known = await database.all<{ link: string; newest: string; next: string | null }>(
    `SELECT value AS link, (${newestOf('value')} LIMIT 1) AS newest, (${newestOf('value')} LIMIT 1 OFFSET 1) AS next
    FROM ${database.dialect.givenTexts} WHERE (${newestOf('value')} LIMIT 1) IS NOT NULL`,
    [...wanted.keys()],
  )
  const found = await Promise.all(
    known.map(async ({ link, newest, next }) =>
      next === null ? newest : database.ids(`${newestOf('?')} LIMIT ?`, link, wanted.get(link) ?? most),
    ),
  )
  return [...new Set(found.flat())]
}
