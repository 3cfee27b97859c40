import { ConflictError } from '../../base/input-error'
import { groupBy } from '../../base/sum'
import type { ConversationHead, ConversationReads, ConversationStore } from '../conversation-store'
import { blocksOf, linesOf } from './compress'
import type { Database, Queries, Transaction } from './database'
import { insertRows } from './insert-rows'
import { findLinked, LINK_TABLES, setLinks } from './runs/links'

/** What the assembler was given, under the id of the run that it makes. A conversation is deleted with its run. */
export const CONVERSATION_TABLES = [
  // `built` is the `version` that the run was built from. `idle` is 1 while there is nothing to make a run of.
  `CREATE TABLE conversations (
    id TEXT PRIMARY KEY, source TEXT NOT NULL, version BIGINT NOT NULL, built BIGINT NOT NULL,
    dropped INTEGER NOT NULL, idle INTEGER NOT NULL, owner TEXT NOT NULL
  ) WITHOUT ROWID`,
  'CREATE INDEX conversations_unbuilt ON conversations (id) WHERE built <> version',
  'CREATE INDEX conversations_idle ON conversations (version) WHERE idle = 1',
  'CREATE TABLE conversation_blocks (block INTEGER PRIMARY KEY, id TEXT NOT NULL, body BLOB NOT NULL)',
  'CREATE INDEX conversation_blocks_by_id ON conversation_blocks (id)',
  ...LINK_TABLES,
]

const MOST_EXPIRED = 500

const REPLACE_HEAD = `ON CONFLICT (id)
  DO UPDATE SET version = excluded.version, dropped = excluded.dropped, idle = excluded.idle,
    built = CASE WHEN excluded.idle = 1 THEN excluded.built ELSE conversations.built END`

const idsOf = (rows: readonly { id: string }[]) => rows.map(({ id }) => id)

export function removeConversations(tx: Transaction, ids: readonly string[]): void {
  if (ids.length === 0) return
  for (const table of ['conversations', 'conversation_blocks', 'links'])
    tx.run(`DELETE FROM ${table} WHERE id IN ?`, ids)
}

async function versionsOf(queries: Queries, ids: string[]): Promise<Map<string, number>> {
  const sql = 'SELECT id, version FROM conversations WHERE id IN ?'
  const rows = await queries.all<Pick<ConversationHead, 'id' | 'version'>>(sql, ids)
  return new Map(rows.map(({ id, version }) => [id, version]))
}

/** Marks the conversations of runs that are being written as built. Gives the ids of those that come too late. */
export async function overtakenBuilds(
  tx: Transaction,
  runs: { id: string; builtFrom?: number }[],
): Promise<Set<string>> {
  const sql = 'UPDATE conversations SET built = ? WHERE id IN ? AND built <= ? RETURNING id'
  const late = await Promise.all(
    [...groupBy(runs, ({ builtFrom }) => builtFrom)].map(async ([version, some]) => {
      if (version === undefined) return []
      const marked = new Set(await tx.ids(sql, version, idsOf(some), version))
      return idsOf(some).filter((id) => !marked.has(id))
    }),
  )
  return new Set(late.flat())
}

async function isStillSo(tx: Transaction, { versions, lookups }: ConversationReads): Promise<boolean> {
  const [stored, ...linked] = await Promise.all([
    versionsOf(tx, [...versions.keys()]),
    ...lookups.map(({ links }) => findLinked(tx, links)),
  ])
  const seen = new Set(lookups.flatMap(({ found }) => found))
  return (
    [...versions].every(([id, version]) => (stored.get(id) ?? null) === version) &&
    linked.flat().every((id) => seen.has(id))
  )
}

export const conversationStore = (database: Database): ConversationStore => ({
  heads: async (ids) =>
    ids.length === 0
      ? []
      : database.all(
          `SELECT id, source, version, built, dropped, owner,
            (SELECT COUNT(*) FROM runs WHERE runs.id = conversations.id) AS "hasRun"
          FROM conversations WHERE id IN ?`,
          ids,
        ),
  runsWithout: (ids) =>
    database.ids(
      'SELECT id FROM runs WHERE id IN ? AND NOT EXISTS (SELECT 1 FROM conversations WHERE id = runs.id)',
      ids,
    ),
  async lines({ id, version }) {
    const blocks = await database.all<{ body: Uint8Array | null }>(
      'SELECT body FROM conversations LEFT JOIN conversation_blocks USING (id) WHERE id = ? AND version = ? ORDER BY block',
      id,
      version,
    )
    function* unpacked() {
      for (const { body } of blocks) if (body) yield* linesOf(body)
    }
    return blocks.length > 0 ? unpacked() : undefined
  },
  async save(changes, removed, reads) {
    const blocks = changes.flatMap(({ id, lines }) => Array.from(blocksOf(lines), ([, body]) => [id, body]))
    const heads = changes.map(({ id, source, version, dropped, isIdle, owner }) => [
      id,
      source,
      version,
      // Not 0: a run that is being built from the one that this replaces must count as too late.
      isIdle ? version : version - 1,
      dropped,
      Number(isIdle),
      owner,
    ])
    await database.write(async (tx) => {
      if (!(await isStillSo(tx, reads)))
        throw new ConflictError('Another process was adding to the same conversation. Try again.')
      removeConversations(tx, removed)
      insertRows(tx, 'conversations', heads, REPLACE_HEAD)
      setLinks(tx, changes)
      insertRows(tx, 'conversation_blocks (id, body)', blocks)
    })
  },
  markBuilt: (built) =>
    database.write(async (tx) => {
      const ids = idsOf(built)
      for (const [version, some] of groupBy(built, (each) => each.version))
        tx.run('UPDATE conversations SET built = ? WHERE id IN ?', version, idsOf(some))
      const stored = await versionsOf(tx, ids)
      return ids.filter((id) => !stored.has(id))
    }),
  unbuilt: () => database.all('SELECT id, version FROM conversations WHERE built <> version'),
  async expire(time) {
    const old = (queries: Queries) =>
      queries.ids('SELECT id FROM conversations WHERE idle = 1 AND version < ? LIMIT ?', time, MOST_EXPIRED)
    if ((await old(database)).length > 0) await database.write(async (tx) => removeConversations(tx, await old(tx)))
  },
})
