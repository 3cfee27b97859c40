import { groupBy } from './sum'

type Row = Record<string, string | number>

/** One row for each value of the `keys`, with all other numbers added up. */
export function mergeRows<T extends Row>(rows: Iterable<T>, keys: readonly (keyof T)[]): T[] {
  const groups = groupBy(rows, (row) => JSON.stringify(keys.map((key) => row[key])))
  return [...groups.values()].map(([first, ...rest]) => {
    const sums: Row = {}
    for (const [name, value] of Object.entries(first))
      if (typeof value === 'number' && !keys.includes(name))
        sums[name] = rest.reduce((sum, row) => sum + Number(row[name]), value)
    return { ...first, ...sums }
  })
}
