import { useCallback } from 'react'
import { useInSlices } from '@/components/ui/in-slices'
import type { Billed } from '@/components/state/run/bill-store'
import { useBillState, useRunState } from '@/components/state/run/run-view'
import { hasMoney } from '@/lib/cost/bill-words'
import type { Steps } from '@/lib/cost/steps'
import type { Run } from '@/lib/trace/run'
import { type CallRow, callRowsOf, callsIn } from './call-rows'
import { costOfRow } from './table-lines'

export interface CallRows {
  turns: CallRow[]
  /** Of calls. */
  count: number
  money: boolean
  /** The cost of the costliest call. */
  most: number
  estimated?: boolean
  /** How many of the run's events they cover. */
  events: number
}

function* rowsOf(whole: Run, events: number, billed: Billed | undefined): Steps<CallRows> {
  const turns = yield* callRowsOf(whole, billed)
  const calls = callsIn(turns)
  const money = billed !== undefined && hasMoney(billed.bill) && billed.bill.knownUsd !== null
  const most = calls.reduce((most, row) => Math.max(most, costOfRow(row, money) ?? 0), 0)
  yield
  return { turns, count: calls.length, money, most, events, estimated: billed?.bill.estimated }
}

/** A run as the rows of a table. Selecting a step works none of it out again. */
export function useCallRows(whole: Run): CallRows | undefined {
  const events = useRunState(() => whole.events.length)
  const billed = useBillState((state) => state.billed)
  return useInSlices(useCallback(() => rowsOf(whole, events, billed), [whole, events, billed])).value
}
