import { pause } from '../../base/pause'
import { groupBy } from '../../base/sum'
import type { Queries } from './database'

/** What a caller waits for. */
export interface Waiting<Result> {
  resolve(result: Result): void
  reject(error: unknown): void
}

/**
 * Group commit: what arrives while a batch is being written waits, and shares the next transactions. `sizeOf` says how many
 * of the first that wait may go together. `write` settles each of its batch, and does not throw. With `hasRoom`, a
 * batch that has it is held for as long as each turn of the event loop adds to it.
 */
export function inBatches<Item>(
  sizeOf: (waiting: readonly Item[]) => number,
  write: (batch: Item[]) => Promise<void>,
  hasRoom: (waiting: readonly Item[]) => boolean = () => false,
): (item: Item) => void {
  const waiting: Item[] = []
  let isBusy = false

  async function linger(): Promise<void> {
    for (let seen = 0; seen < waiting.length && hasRoom(waiting); await pause(0)) seen = waiting.length
  }

  async function drain(): Promise<void> {
    isBusy = true
    while (waiting.length > 0) {
      if (hasRoom(waiting)) await linger()
      await write(waiting.splice(0, sizeOf(waiting)))
    }
    isBusy = false
  }

  return (item) => {
    waiting.push(item)
    if (!isBusy) void drain()
  }
}

/**
 * One statement for all who ask at once. `answerAll` gives the function that picks out each one's answer. Nobody joins a
 * statement that is under way, so no answer is older than its question.
 */
export function batched<Question, Answer>(
  answerAll: (questions: Question[]) => Promise<(question: Question) => Answer>,
): (question: Question) => Promise<Answer> {
  async function settle(batch: (Waiting<Answer> & { question: Question })[]): Promise<void> {
    try {
      const answerTo = await answerAll(batch.map(({ question }) => question))
      for (const each of batch) each.resolve(answerTo(each.question))
    } catch (error) {
      for (const each of batch) each.reject(error)
    }
  }
  const enqueue = inBatches(({ length }) => length, settle)
  return (question) => new Promise((resolve, reject) => enqueue({ question, resolve, reject }))
}

/** For what every request reads. `sql` takes a list of keys, and gives each row's own as `key`. */
export const batchedRows = <Row>(database: Queries, sql: string): ((key: string) => Promise<Row[]>) =>
  batched(async (keys: string[]) => {
    const rows = await database.all<Row & { key?: string }>(sql, [...new Set(keys)])
    const byKey = groupBy(rows, ({ key }) => key)
    for (const row of rows) delete row.key
    return (key) => byKey.get(key) ?? []
  })
