import { hash } from 'node:crypto'
import type { Write } from '../connect'
import type { Database } from '../database'

/** Keys by which an imported run is found when more of it arrives. Only their digests are kept. */
export const LINK_TABLES = [
  'CREATE TABLE links (link TEXT NOT NULL, at BIGINT NOT NULL, id TEXT NOT NULL, PRIMARY KEY (link, at, id)) WITHOUT ROWID',
  'CREATE UNIQUE INDEX links_by_id ON links (id, link)',
]

/** Many runs can have one link, as all that end in the same greeting do. */
const NEWEST = 8

const digestOf = (link: string) => hash('sha256', link, 'base64url').slice(0, 14)

export function setLinks(write: Write, id: string, links: readonly string[]): void {
  const digests = JSON.stringify(links.map(digestOf))
  write('DELETE FROM links WHERE id = ? AND link NOT IN (SELECT value FROM json_each(?))', id, digests)
  if (links.length > 0)
    write(
      'INSERT INTO links SELECT value, ?, ? FROM json_each(?) WHERE true ON CONFLICT DO NOTHING',
      Date.now(),
      id,
      digests,
    )
}

export function findLinked(database: Database, links: readonly string[], most = NEWEST): string[] {
  const wanted = new Map<string, number>()
  for (const link of links) wanted.set(link, (wanted.get(link) ?? most) + 1)
  const found = [...wanted].flatMap(([link, limit]) =>
    database.ids('SELECT id FROM links WHERE link = ? ORDER BY at DESC LIMIT ?', digestOf(link), limit),
  )
  return [...new Set(found)]
}
