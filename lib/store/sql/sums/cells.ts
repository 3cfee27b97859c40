import { DAY_MS } from '../../../base/utc-day'
import { SLOT_MS } from '../../../trace/listing/rollup'
import { type Figure, type SumTable, unitsIn } from './sum-tables'

/** What one run adds to a quarter of an hour. */
export interface Part {
  at: number
  previous: number
  figures: Partial<Record<Figure, number>>
}

export interface Place {
  subject: string
  experiment: number
  key: string
}

/** A change to one row of a table of sums. `figures` are in the order of its columns. */
export interface Cell extends Place {
  span: number
  at: number
  previous: number
  parts: number
  figures: number[]
}

function addTo(cells: Map<string, Cell>, cell: Cell): void {
  const name = `${cell.subject}\n${cell.key}\n${cell.experiment} ${cell.at} ${cell.previous}`
  const known = cells.get(name)
  if (!known) return void cells.set(name, { ...cell, figures: [...cell.figures] })
  known.parts += cell.parts
  known.figures = known.figures.map((sum, column) => sum + (cell.figures[column] ?? 0))
}

/** Gathers the changes to one table, so that each cell is written once. */
export function cellChanges(table: SumTable) {
  const slots = new Map<string, Cell>()
  return {
    table,
    /** Adds the part to each of the places, or with a `sign` of -1 takes it away. */
    add({ at, previous, figures: given }: Part, places: readonly Place[], sign: number): void {
      const figures = table.figures.map((figure) => sign * Math.round((given[figure] ?? 0) * unitsIn(figure)))
      for (const { subject, experiment, key } of places)
        addTo(slots, { subject, experiment, key, span: SLOT_MS, at, previous, parts: sign, figures })
    },
    cells(): Cell[] {
      const days = new Map<string, Cell>()
      for (const cell of slots.values()) {
        const at = Math.floor(cell.at / DAY_MS) * DAY_MS
        // Otherwise its runs were counted earlier in the day.
        if (cell.previous < at) addTo(days, { ...cell, span: DAY_MS, at })
      }
      return [...slots.values(), ...days.values()].filter(({ parts, figures }) => parts !== 0 || figures.some(Boolean))
    },
  }
}

export type CellChanges = ReturnType<typeof cellChanges>
