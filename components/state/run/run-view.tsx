import { createContext, type ReactNode, use, useEffect, useState } from 'react'
import { useStore } from 'zustand'
import type { ObservationBill } from '@/lib/cost/bill'
import { type Run, type RunStatus, statusOf } from '@/lib/trace/run'
import { type Billed, type BillState, createBillStore } from './bill-store'
import { createFollower } from './follower'
import { createRunActions } from './run-actions'
import { createRunStore, type RunState } from './run-store'

/** All that belongs to one view of a run: its store, its bill, its connection and what a person can do to it. */
export function createRunView() {
  const store = createRunStore()
  const follower = createFollower(store)
  return { ...store, ...follower, ...createRunActions(store, follower), bills: createBillStore(store) }
}
type RunView = ReturnType<typeof createRunView>

export const RunContext = createContext<RunView | undefined>(undefined)

/** Gives its children a view of their own, which is closed with them. */
export function RunProvider({ children }: { children: ReactNode }) {
  const [view] = useState(createRunView)
  useEffect(() => view.mount(), [view])
  return <RunContext value={view}>{children}</RunContext>
}

export function useRunView(): RunView {
  const view = use(RunContext)
  if (!view) throw new Error('A part that shows a run was rendered outside a RunProvider.')
  return view
}

export const useRunState = <T,>(selector: (state: RunState) => T): T => useStore(useRunView(), selector)

/** The run on screen. The caller renders again whenever it grows. */
export function useRun(): Run | undefined {
  useRunState((state) => state.layout)
  return useRunState((state) => state.run)
}

export const useStatus = (): RunStatus | undefined => useRunState(({ whole }) => whole && statusOf(whole))

/** Whether a turn is running or paused. */
export const useIsActive = (): boolean => (useStatus() ?? 'stopped') !== 'stopped'

export const useRewound = (): boolean => useRunState(({ run, whole }) => run !== whole)

export const useBillState = <T,>(selector: (state: BillState) => T): T => useStore(useRunView().bills, selector)

/** The observation to highlight: the hovered one, or else the selected one. */
export function useLit({ observations }: Billed): ObservationBill | undefined {
  const hovered = useBillState((state) => state.hovered)
  const selected = useRunState((state) => state.selected)
  return observations.get(hovered ?? Number(selected))
}
