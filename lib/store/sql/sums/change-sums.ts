import { chunksOf } from '../../../base/chunks-of'
import { groupBy } from '../../../base/sum'
import { type RunRollup, slotOf } from '../../../trace/listing/rollup'
import type { Label } from '../../../trace/listing/run-filter'
import { BY_OWNER, isDimension } from '../../../trace/listing/spend'
import type { Transaction } from '../database'
import { insertRows } from '../insert-rows'
import { type CellChanges, cellChanges, type Part } from './cells'
import { spendParts } from './spend-parts'
import { ALL, CELL_KEY, NEVER, RUN_SUMS, SPEND_SUMS } from './sum-tables'

/** All that the sums hold of one run. */
export interface SummedRun {
  createdAt: number
  owner: string
  labels: Label[]
  /** 1 if an experiment made it. */
  experiment: number
  rollup: Omit<RunRollup, 'advice' | 'observations'>
}

const json = JSON.stringify

function addSpend(changes: CellChanges, { owner, labels, experiment, rollup }: SummedRun, sign: number): void {
  const place = (subject: string, key: string) => ({ subject, experiment, key })
  const whole = [place(ALL, ALL), place(BY_OWNER, json(owner))]
  for (const [kind, pair] of labels) {
    const [name = ''] = pair.split('=', 1)
    if (kind === 'label' && !isDimension(name))
      whole.push(place(name, ALL), place(name, json(pair.slice(name.length + 1))))
  }
  for (const [subject, rows] of groupBy(rollup.spend, ({ dimension }) => dimension)) {
    if (subject === 'model') for (const part of spendParts(rows)) changes.add(part, whole, sign)
    for (const [name, own] of groupBy(rows, ({ name }) => name))
      for (const part of spendParts(own)) changes.add(part, [place(subject, json(name))], sign)
  }
}

function addRun(changes: CellChanges, { createdAt, experiment, rollup }: SummedRun, sign: number): void {
  const add = (subject: string, key: string, figures: Part['figures']) =>
    changes.add({ at: slotOf(createdAt), previous: NEVER, figures }, [{ subject, experiment, key }], sign)
  add('total', ALL, rollup)
  for (const stop of rollup.stops) add('stop', json([stop.reason, stop.tool]), stop)
  for (const tool of rollup.tools) add('tool', json(tool.tool), tool)
}

function save(tx: Transaction, changes: CellChanges): void {
  const { name, figures } = changes.table
  const cells = changes.cells()
  const added = ['parts', ...figures].map((column) => `"${column}" = ${name}."${column}" + excluded."${column}"`)
  insertRows(
    tx,
    name,
    cells.map((cell) => [
      cell.subject,
      cell.experiment,
      cell.span,
      cell.at,
      cell.key,
      cell.previous,
      cell.parts,
      ...cell.figures,
    ]),
    `ON CONFLICT (${CELL_KEY}) DO UPDATE SET ${added.join()}`,
  )
  const lessened = cells.filter(({ parts }) => parts < 0)
  for (const some of chunksOf(lessened, 1000)) {
    const among = <Column extends 'subject' | 'experiment' | 'span' | 'at'>(column: Column) => [
      ...new Set(some.map((cell) => cell[column])),
    ]
    tx.run(
      `DELETE FROM ${name} WHERE subject IN ? AND experiment IN ? AND span IN ? AND at IN ? AND parts = 0`,
      among('subject'),
      among('experiment'),
      among('span'),
      among('at'),
    )
  }
}

/** Takes runs out of the sums as they were, and adds runs as they are now. */
export function changeSums(tx: Transaction, before: readonly SummedRun[], after: readonly SummedRun[]): void {
  for (const [table, add] of [
    [SPEND_SUMS, addSpend],
    [RUN_SUMS, addRun],
  ] as const) {
    const changes = cellChanges(table)
    for (const run of before) add(changes, run, -1)
    for (const run of after) add(changes, run, 1)
    save(tx, changes)
  }
}
