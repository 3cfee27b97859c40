import { ConflictError } from '../../base/input-error'
import type { ConversationHead, ConversationStore } from '../conversation-store'
import { blocksOf, linesOf } from './compress'
import type { Database, Queries, Transaction } from './database'
import { insertRows } from './insert-rows'
import { LINK_TABLES, setLinks } from './runs/links'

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
  DO UPDATE SET version = excluded.version, built = excluded.built, dropped = excluded.dropped, idle = excluded.idle`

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

export const conversationStore = (database: Database): ConversationStore => ({
  head: (id) => database.one('SELECT id, source, version, built, dropped, owner FROM conversations WHERE id = ?', id),
  async block(id, after) {
    const row = await database.one<{ block: number; body: Uint8Array }>(
      'SELECT block, body FROM conversation_blocks WHERE id = ? AND block > ? ORDER BY block LIMIT 1',
      id,
      after,
    )
    return row && { block: row.block, lines: linesOf(row.body) }
  },
  async save(changes, removed, expected) {
    const blocks = changes.flatMap(({ id, lines }) => Array.from(blocksOf(lines), ([, body]) => [id, body]))
    const heads = changes.map(({ id, source, version, dropped, isIdle, owner }) => [
      id,
      source,
      version,
      isIdle ? version : 0,
      dropped,
      Number(isIdle),
      owner,
    ])
    await database.write(async (tx) => {
      const stored = await versionsOf(tx, [...expected.keys()])
      for (const [id, version] of expected)
        if ((stored.get(id) ?? null) !== version)
          throw new ConflictError(`Run ${id} was just changed by another process. Try again.`)
      removeConversations(tx, removed)
      insertRows(tx, 'conversations', heads, REPLACE_HEAD)
      setLinks(tx, changes)
      insertRows(tx, 'conversation_blocks (id, body)', blocks)
    })
  },
  markBuilt: (built) =>
    database.write(async (tx) => {
      const ids = built.map(({ id }) => id)
      for (const { id, version } of built) tx.run('UPDATE conversations SET built = ? WHERE id = ?', version, id)
      const stored = await versionsOf(tx, ids)
      return ids.filter((id) => !stored.has(id))
    }),
  unbuilt: () => database.ids('SELECT id FROM conversations WHERE built <> version'),
  async expire(time) {
    const old = (queries: Queries) =>
      queries.ids('SELECT id FROM conversations WHERE idle = 1 AND version < ? LIMIT ?', time, MOST_EXPIRED)
    if ((await old(database)).length > 0) await database.write(async (tx) => removeConversations(tx, await old(tx)))
  },
})
