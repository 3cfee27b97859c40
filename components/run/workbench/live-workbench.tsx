import { useSearchParams } from 'next/navigation'
import { type ReactNode, useEffect } from 'react'
import { ForkButton } from '@/components/run/debugger/fork-button'
import { RunMenu } from '@/components/run/export/run-menu'
import { GraphPane } from '@/components/run/graph/graph-pane'
import { Inspector } from '@/components/run/inspector/inspector'
import { FindInRun } from '@/components/run/search/find-in-run'
import { addressWith } from '@/components/state/run/address'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import type { Lesson } from '@/lib/lessons/lesson'
import { Workbench } from './workbench'

/** Browsers limit how often the address may change, and a held arrow key would pass that. */
const ADDRESS_QUIET_MS = 120

function useAddress(): void {
  const { getState, followRun, stopFollowing } = useRunView()
  const wanted = useSearchParams().get('run')
  const selected = useRunState((state) => state.selected)
  useEffect(() => {
    const step = new URLSearchParams(location.search).get('step') ?? undefined
    if (wanted === null) stopFollowing()
    else if (wanted !== getState().id) followRun(wanted, { step })
  }, [wanted, getState, followRun, stopFollowing])
  useEffect(() => {
    const timer = setTimeout(() => {
      const { id } = getState()
      // Passing the current state bypasses Next's router, which would otherwise cancel a navigation in progress.
      if (id !== undefined && id === new URLSearchParams(location.search).get('run'))
        history.replaceState(history.state, '', addressWith({ run: id, step: selected }))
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
