import type { Entry, JsonTree } from './json-tree'

export interface Column {
  /** Longer than one key for a field of a nested object. */
  path: string[]
  /** One for each row. Undefined where the row lacks the field. */
  cells: (JsonTree | undefined)[]
}

/** Past this a row is too wide to read against its header. */
const MOST_COLUMNS = 100

/** One order that every row's keys follow, if they fill at least half of the table. */
function keysOf(rows: Entry[][]): string[] | undefined {
  const keys: string[] = []
  let filled = 0
  for (const row of rows) {
    let last = -1
    for (const [key] of row) {
      const place = keys.indexOf(key)
      if (place === -1) keys.splice(++last, 0, key)
      else if (place > last) last = place
      else return undefined
      if (keys.length > MOST_COLUMNS) return undefined
    }
    filled += row.length
  }
  return filled * 2 >= keys.length * rows.length ? keys : undefined
}

/** The columns of a list of like objects. A field that holds like objects in every row gives a column for each of theirs. */
export function columnsOf(values: readonly (JsonTree | undefined)[]): Column[] | undefined {
  const rows = values.flatMap((value) => (value?.kind === 'object' && value.entries.length > 0 ? [value.entries] : []))
  const keys = rows.length > 1 && rows.length === values.length ? keysOf(rows) : undefined
  const fields = keys && rows.map((row) => new Map(row))
  const columns = keys?.flatMap((key) => {
    const cells = fields?.map((row) => row.get(key)) ?? []
    const nested = columnsOf(cells)?.map((column) => ({ ...column, path: [key, ...column.path] }))
    return nested ?? { path: [key], cells }
  })
  return columns && columns.length <= MOST_COLUMNS ? columns : undefined
}
