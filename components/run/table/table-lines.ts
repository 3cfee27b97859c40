import type { TableState } from '@/components/state/run/run-store'
import { type CallRow, callsIn } from './call-rows'

export interface TableLine {
  row: CallRow
  depth: number
  /** Undefined for a line with nothing under it. */
  open?: boolean
}

/** What each column sorts by. Figures sort from the largest, and words from A. */
const SORT_VALUES = {
  tool: (row) => row.name,
  argument: (row) => row.argument.text,
  outcome: (row) => `${Number(!row.failed)} ${row.outcome}`,
  size: (row) => row.size,
  sends: (row) => row.sends,
  cost: (row, money) => (money ? (row.amount?.knownUsd ?? row.amount?.costUsd) : row.amount?.tokens) ?? null,
  time: (row) => row.ms,
} satisfies Record<string, (row: CallRow, money: boolean) => string | number | null>

export type Column = keyof typeof SORT_VALUES
export const costOfRow = SORT_VALUES.cost

const isColumn = (name: string): name is Column => Object.hasOwn(SORT_VALUES, name)
const words = new Intl.Collator('en', { numeric: true })

/** A sort is a column's name, with a minus before it for the largest first. */
function sorted(rows: CallRow[], sort: string, money: boolean): CallRow[] {
  const [column, sign] = sort.startsWith('-') ? [sort.slice(1), -1] : [sort, 1]
  if (!isColumn(column)) return rows
  return rows.toSorted((one, other) => {
    const a = SORT_VALUES[column](one, money)
    const b = SORT_VALUES[column](other, money)
    if (a === null || b === null) return Number(a === null) - Number(b === null)
    return sign * (typeof a === 'string' || typeof b === 'string' ? words.compare(`${a}`, `${b}`) : a - b)
  })
}

/** Calls that differ stay in view. Those that are all the same start folded, unless they are all that there is. */
const startsOpen = ({ kind, argument }: CallRow, beside: CallRow[]) =>
  kind !== 'repeats' || argument.text === '' || beside.length === 1

/** Sorted or filtered, the table has the calls of every turn and sub-agent in one list. */
export const isFlat = ({ sort, find }: TableState): boolean => Boolean(sort || find.trim())

/** The lines on screen. */
export function linesOf(turns: CallRow[], table: TableState, money: boolean): TableLine[] {
  const { sort, find, open } = table
  const wanted = find.toLowerCase().split(/\s+/).filter(Boolean)
  if (isFlat(table)) {
    const found = callsIn(turns).filter(({ name, argument, outcome }) => {
      const text = `${name} ${outcome} ${argument.text}`.toLowerCase()
      return wanted.every((word) => text.includes(word))
    })
    return sorted(found, sort, money).map((row) => ({ row, depth: 0 }))
  }
  const linesIn = (rows: CallRow[], depth: number): TableLine[] =>
    rows.flatMap((row) => {
      if (row.rows.length === 0) return { row, depth }
      const isOpen = open[row.key] ?? startsOpen(row, rows)
      return [{ row, depth, open: isOpen }, ...(isOpen ? linesIn(row.rows, depth + 1) : [])]
    })
  return linesIn(turns, 0)
}

/** The keys from a turn down to this line. */
export function pathTo(rows: CallRow[], key: string): string[] | undefined {
  for (const row of rows) {
    const path = row.key === key ? [] : pathTo(row.rows, key)
    if (path) return [row.key, ...path]
  }
  return undefined
}

export const groupsIn = (rows: CallRow[]): CallRow[] =>
  rows.flatMap((row) => (row.rows.length > 0 ? [row, ...groupsIn(row.rows)] : []))
