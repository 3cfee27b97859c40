import { indexable } from '../../trace/listing/search-words'
import type { SearchIndex, Transaction } from '../sql/database'

/** A row's id is its run, then its first event. */
const SEQ_BITS = 24
const PAGES_PER_MERGE = 200

const changesOf = async (tx: Transaction) =>
  (await tx.one<{ count: number }>('SELECT total_changes() AS count'))?.count ?? 0

/** FTS5. Removed words match nothing, but stay in the file until `purgeStep` has finished. */
export const searchIndex: SearchIndex = {
  into: 'search (rowid, text)',
  rowsOf: (run, from, texts) => [[run * 2 ** SEQ_BITS + from, texts.map(indexable).join('\n')]],
  remove: (run, from) => [
    `DELETE FROM search WHERE rowid >= (? << ${SEQ_BITS}) + ? AND rowid < ? << ${SEQ_BITS}`,
    run,
    from,
    run + 1,
  ],
  // A word holds no ASCII punctuation, so it cannot leave its quotes.
  matches: ({ words, prefix }) => [
    `+run IN (SELECT rowid >> ${SEQ_BITS} FROM search WHERE search MATCH ?)`,
    `"${words.join(' ')}"${prefix ? '*' : ''}`,
  ],
  async purgeStep(tx, first) {
    const before = await changesOf(tx)
    // A negative count begins a merge of everything, and a positive one goes on with it.
    tx.run(`INSERT INTO search (search, rank) VALUES ('merge', ${first ? -PAGES_PER_MERGE : PAGES_PER_MERGE})`)
    return (await changesOf(tx)) - before > 1
  },
}
