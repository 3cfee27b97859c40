import { useQueryStates } from 'nuqs'
import { type ReactNode, useEffect, useEffectEvent } from 'react'
import { ForkButton } from '@/components/run/debugger/fork-button'
import { RunMenu } from '@/components/run/export/run-menu'
import { GraphPane } from '@/components/run/graph/graph-pane'
import { Inspector } from '@/components/run/inspector/inspector'
import { FindInRun } from '@/components/run/search/find-in-run'
import { RUN_PARAMS, withRun } from '@/components/state/run/address'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import type { Lesson } from '@/lib/lessons/lesson'
import { Workbench } from './workbench'

/** Browsers limit how often the address may change, and a held arrow key would pass that. */
const ADDRESS_QUIET_MS = 120

/** Keeps the view and the address on the same run, whichever of them changes. */
function useAddress(): void {
  const { getState, followRun, stopFollowing } = useRunView()
  const [{ run, step }, setAddress] = useQueryStates(RUN_PARAMS, { history: 'push' })
  const shown = useRunState((state) => state.id)
  const selected = useRunState((state) => state.selected)
  const follow = useEffectEvent((id: string | null) => {
    if (id === null) stopFollowing()
    else if (id !== getState().id) followRun(id, { step: step ?? undefined })
  })
  const address = useEffectEvent((id?: string) => {
    if (id === getState().id && id !== (run ?? undefined)) void setAddress({ run: id ?? null, step: null })
  })
  useEffect(() => follow(run), [run])
  useEffect(() => address(shown), [shown])
  useEffect(() => {
    const timer = setTimeout(() => {
      const { id } = getState()
      // Not through nuqs, which tells Next's router, and so would cancel a link that was just clicked.
      if (id !== undefined && id === new URLSearchParams(location.search).get('run'))
        history.replaceState(history.state, '', withRun(location.href, { step: selected ?? null }))
    }, ADDRESS_QUIET_MS)
    return () => clearTimeout(timer)
  }, [selected, getState])
}

interface LiveWorkbenchProps {
  side: ReactNode
  /** Shown on the graph while there is no run. */
  welcome?: ReactNode
  /** Its notes go into an exported page. */
  lesson?: Lesson
}

/** The workbench on the run in the address, with the actions that need a server. */
export function LiveWorkbench({ side, welcome, lesson }: LiveWorkbenchProps) {
  useAddress()
  const actions = (
    <>
      <FindInRun />
      <RunMenu lesson={lesson} />
    </>
  )
  const graph = <GraphPane welcome={welcome} actions={actions} />
  return <Workbench side={side} graph={graph} inspector={<Inspector StepAction={ForkButton} />} />
}
