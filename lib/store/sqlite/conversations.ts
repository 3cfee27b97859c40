import { ConflictError } from '../../base/input-error'
import { blocksOf, linesOf } from './compress'
import type { Write } from './connect'
import type { Database } from './database'
import { LINK_TABLES, setLinks } from './runs/links'
import type { ConversationHead, ConversationStore } from '../conversation-store'

/** What the assembler was given, under the id of the run that it makes. A conversation is deleted with its run. */
export const CONVERSATION_TABLES = [
  // `built` is the `version` that the run was built from. `idle` is 1 while there is nothing to make a run of.
  `CREATE TABLE conversations (
    id TEXT PRIMARY KEY, source TEXT NOT NULL, version BIGINT NOT NULL, built BIGINT NOT NULL,
    dropped INTEGER NOT NULL, idle INTEGER NOT NULL
  ) WITHOUT ROWID`,
  'CREATE INDEX conversations_unbuilt ON conversations (id) WHERE built <> version',
  'CREATE INDEX conversations_idle ON conversations (version) WHERE idle = 1',
  'CREATE TABLE conversation_blocks (block INTEGER PRIMARY KEY, id TEXT NOT NULL, body BLOB NOT NULL)',
  'CREATE INDEX conversation_blocks_by_id ON conversation_blocks (id)',
  ...LINK_TABLES,
]

const MOST_EXPIRED = 500

export function removeConversation(write: Write, id: string): void {
  for (const table of ['conversations', 'conversation_blocks', 'links']) write(`DELETE FROM ${table} WHERE id = ?`, id)
}

export function conversationStore(database: Database): ConversationStore {
  const head = (id: string) =>
    database.all<ConversationHead & { built: number }>(
      'SELECT id, source, version, built, dropped FROM conversations WHERE id = ?',
      id,
    )[0]

  return {
    head: async (id) => head(id),
    async block(id, after) {
      const [row] = database.all<{ block: number; body: Uint8Array }>(
        'SELECT block, body FROM conversation_blocks WHERE id = ? AND block > ? ORDER BY block LIMIT 1',
        id,
        after,
      )
      return row && { block: row.block, lines: linesOf(row.body) }
    },
    async save(changes, removed, expected) {
      const blocks = changes.flatMap(({ id, lines }) => Array.from(blocksOf(lines), ([, body]) => [id, body] as const))
      database.write((write) => {
        for (const [id, version] of expected)
          if ((head(id)?.version ?? null) !== version)
            throw new ConflictError(`Run ${id} was just changed by another process. Try again.`)
        for (const id of removed) removeConversation(write, id)
        for (const { id, source, version, dropped, isIdle, links } of changes) {
          write(
            `INSERT INTO conversations VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id)
            DO UPDATE SET version = excluded.version, built = excluded.built, dropped = excluded.dropped, idle = excluded.idle`,
            id,
            source,
            version,
            isIdle ? version : 0,
            dropped,
            Number(isIdle),
          )
          setLinks(write, id, links)
        }
        for (const block of blocks) write('INSERT INTO conversation_blocks (id, body) VALUES (?, ?)', ...block)
      })
    },
    markBuilt: async (built) =>
      database.write((write) =>
        built.flatMap(({ id, version }) =>
          write('UPDATE conversations SET built = ? WHERE id = ?', version, id) ? [] : id,
        ),
      ),
    unbuilt: async () => database.ids('SELECT id FROM conversations WHERE built <> version'),
    async expire(time) {
      const old = () =>
        database.ids('SELECT id FROM conversations WHERE idle = 1 AND version < ? LIMIT ?', time, MOST_EXPIRED)
      if (old().length > 0) database.write((write) => old().forEach((id) => removeConversation(write, id)))
    },
  }
}
