import { useMemo } from 'react'
import { useBillState, useRunState } from '@/components/state/run/run-view'
import { hasMoney } from '@/lib/cost/bill-words'
import { callRowsOf, callsIn } from './call-rows'
import { costOfRow, linesOf } from './table-lines'

/** The run on screen as a table. Selecting a step works none of it out again. */
export function useCallRows() {
  const whole = useRunState((state) => state.whole)
  const events = useRunState((state) => state.whole?.events.length)
  const table = useRunState((state) => state.table)
  const billed = useBillState((state) => state.billed)
  const rows = useMemo(() => {
    const turns = whole && events ? callRowsOf(whole, billed) : []
    const calls = callsIn(turns)
    const money = billed !== undefined && hasMoney(billed.bill) && billed.bill.knownUsd !== null
    const most = calls.reduce((most, row) => Math.max(most, costOfRow(row, money) ?? 0), 0)
    return { turns, calls, money, most, estimated: billed?.bill.estimated }
  }, [whole, events, billed])
  const lines = useMemo(() => linesOf(rows.turns, table, rows.money), [rows, table])
  return { ...rows, lines, events }
}
