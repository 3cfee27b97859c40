import type { Statement, Value } from './statement'

/** Rows have the shape that the caller knows from its own SQL. */
export interface Queries {
  dialect: Dialect
  /** The time by a clock that all the database's processes share. */
  now: () => number
  all<Row>(...statement: Statement): Promise<Row[]>
  one<Row>(...statement: Statement): Promise<Row | undefined>
  /** The `id` of each row. */
  ids(...statement: Statement): Promise<string[]>
  /** The `body` of each row, which is JSON. */
  bodies<Body>(...statement: Statement): Promise<Body[]>
  /** Resolves to the number of rows changed. */
  change(...statement: Statement): Promise<number>
}

export interface Transaction extends Queries {
  /** A change that is sent without waiting for its answer. If it fails, so does the transaction. */
  run(...statement: Statement): void
}

export interface WriteOptions {
  /** Resolves only once the disk has the commit. */
  durable?: boolean
  /** Fails at once, where waiting for another process's lock would hold up this whole process. */
  impatient?: boolean
  /** It deletes, and so may use the last of the disk. It should do very little while `isLowOnDisk`. */
  freeing?: boolean
}

/** One project's tables, or the team's. Its own `change` takes no lock, so it suits a statement that changes one row. */
export interface Database extends Queries {
  /** One transaction, while no process has another open on this database. `work` may await nothing but its `tx`. */
  write<T>(work: (tx: Transaction) => T | Promise<T>, options?: WriteOptions): Promise<T>
  /** One transaction that depends on no other, written while this thread goes on. */
  writeApart(statements: Statement[]): Promise<void>
  /** Whether only `freeing` writes and `shrink` can succeed. */
  isLowOnDisk(): boolean
  /** One short step of giving unused room back to the disk. True while more steps are needed. */
  shrink(): Promise<boolean>
  close(): Promise<void>
}

/** The words of each run. A run gains rows each time it stops, so no text is indexed twice. */
export interface SearchIndex {
  /** The table and columns that `rowsOf` fills. */
  into: string
  /** For the texts of a run's events from `from` on. */
  rowsOf: (run: number, from: number, texts: string[]) => Value[][]
  remove(run: number, from: number): Statement
  /** A condition on `runs`, which holds if the run has the words side by side. The last may be only a prefix. */
  matches: (term: { words: string[]; prefix: boolean }) => Statement
  /** Rewrites some of the index without the words of deleted rows. False once there is no more to do. */
  purgeStep?(tx: Transaction, first: boolean): Promise<boolean>
}

/** All that is written twice, apart from the first tables and the connection itself. */
export interface Dialect {
  search: SearchIndex
  /** What the `events` table holds for one event. */
  eventBody: (line: string) => Value
  /** SQL for the text, or the number, at a path such as `mark.verdict` in a column of JSON. */
  jsonText: (column: string, path: string) => string
  jsonNumber: (column: string, path: string) => string
  /** SQL for a table `given`, whose column `value` has each text of the list that is bound to its `?`. */
  givenTexts: string
  /** SQL for one JSON list, with a list of these values for each row. It is NULL or `[]` if there are none. */
  jsonRows: (values: string) => string
}

export const queriesOf = (basics: Pick<Queries, 'dialect' | 'now' | 'all' | 'change'>): Queries => ({
  ...basics,
  one: async <Row>(...statement: Statement) => (await basics.all<Row>(...statement))[0],
  ids: async (...statement) => (await basics.all<{ id: string }>(...statement)).map(({ id }) => id),
  bodies: async (...statement) =>
    (await basics.all<{ body: string }>(...statement)).map(({ body }) => JSON.parse(body)),
})
