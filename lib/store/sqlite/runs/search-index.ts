import { indexable, termsOf } from '../../../trace/listing/search-words'
import type { Value, Write } from '../connect'
import type { Database } from '../database'
import { insertRows } from '../insert-rows'

// A run gains a row each time it stops, so no text is indexed twice. A row's id is its run, then its first event.
const SEQ_BITS = 24
const PAGES_PER_MERGE = 200

export const INDEX = 'search (rowid, text)'

export const indexRow = (run: number, from: number, texts: string[]): Value[] => [
  run * 2 ** SEQ_BITS + from,
  texts.map(indexable).join('\n'),
]

export function addToIndex(write: Write, run: number, from: number, texts: string[]): void {
  insertRows(write, INDEX, [indexRow(run, from, texts)])
}

/** Its words match nothing from here on, but stay in the file until `purgeStep` has finished. */
export function removeFromIndex(write: Write, run: number, from = 0): void {
  write(`DELETE FROM search WHERE rowid >= (? << ${SEQ_BITS}) + ? AND rowid < ? << ${SEQ_BITS}`, run, from, run + 1)
}

/** Rewrites some of the index without the words of deleted rows. False once there is no more to do. */
export function purgeStep(database: Database, first: boolean): boolean {
  const changes = () => database.all<{ count: number }>('SELECT total_changes() AS count')[0]?.count ?? 0
  return database.write((write) => {
    const before = changes()
    if (first) write('UPDATE changes SET purge_due = 0')
    // A negative count begins a merge of everything, and a positive one goes on with it.
    write(`INSERT INTO search (search, rank) VALUES ('merge', ${first ? -PAGES_PER_MERGE : PAGES_PER_MERGE})`)
    return changes() - before > 1
  })
}

/** An SQL condition on `run`. Each term is looked up alone, since they may be in different turns. */
export function matchesQuery(query: string): [sql: string, ...values: Value[]] {
  // A word holds no ASCII punctuation, so it cannot leave its quotes.
  const terms = termsOf(query).map(({ words, prefix }) => `"${words.join(' ')}"${prefix ? '*' : ''}`)
  const lookUp = `SELECT rowid >> ${SEQ_BITS} FROM search WHERE search MATCH ?`
  return [terms.map(() => `+run IN (${lookUp})`).join(' AND ') || '0', ...terms]
}
