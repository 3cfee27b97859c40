import { useQueryStates } from 'nuqs'
import { type ReactNode, useEffect, useEffectEvent } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { ForkButton } from '@/components/run/debugger/fork-button'
import { RunMenu } from '@/components/run/export/run-menu'
import { GraphPane } from '@/components/run/graph/graph-pane'
import { Inspector } from '@/components/run/inspector/inspector'
import { FindInRun } from '@/components/run/search/find-in-run'
import { ShareButton } from '@/components/setup/team/share-button'
import { RUN_PARAMS, withRun } from '@/components/state/run/address'
import { openingView } from '@/components/state/run/run-store'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import type { Lesson } from '@/lib/lessons/lesson'
import { Workbench } from './workbench'
import { ShownRunMark } from '@/components/run/marks/shown-run-mark'

/** Browsers limit how often the address may change, and a held arrow key would pass that. */
const ADDRESS_QUIET_MS = 120

const NO_PLACE = { step: null, view: null, sort: null, find: null }

/** Keeps the view and the address on the same run, whichever of them changes. It is a part of its own, so that selecting a step renders nothing around it. */
function Address(): null {
  const { getState, setState, changeTable, followRun, stopFollowing } = useRunView()
  const [{ run, step, view, sort, find }, setAddress] = useQueryStates(RUN_PARAMS, { history: 'push' })
  const shown = useRunState((state) => state.id)
  const place = useRunState(
    useShallow(({ selected, view, whole, table }) => ({
      step: selected ?? null,
      view: view === 'table' || (view && openingView(whole) !== 'graph') ? view : null,
      sort: table.sort || null,
      find: table.find || null,
    })),
  )
  const follow = useEffectEvent((id: string | null) => {
    if (id === null) return stopFollowing()
    if (id === getState().id) return
    followRun(id, { step: step ?? undefined })
    setState({ view: view ?? undefined })
    changeTable({ sort: sort ?? '', find: find ?? '' })
  })
  const address = useEffectEvent((id?: string) => {
    if (id === getState().id && id !== (run ?? undefined)) void setAddress({ run: id ?? null, ...NO_PLACE })
  })
  useEffect(() => follow(run), [run])
  useEffect(() => address(shown), [shown])
  useEffect(() => {
    const timer = setTimeout(() => {
      const { id } = getState()
      // Not through nuqs, which tells Next's router, and so would cancel a link that was just clicked.
      if (id !== undefined && id === new URLSearchParams(location.search).get('run'))
        history.replaceState(history.state, '', withRun(location.href, place))
    }, ADDRESS_QUIET_MS)
    return () => clearTimeout(timer)
  }, [place, getState])
  return null
}

interface LiveWorkbenchProps {
  side: ReactNode
  /** Shown on the graph while there is no run. */
  welcome?: ReactNode
  /** Takes the graph's place. */
  instead?: ReactNode
  /** Its notes go into an exported page. */
  lesson?: Lesson
}

/** The workbench on the run in the address, with the actions that need a server. */
export function LiveWorkbench({ side, welcome, instead, lesson }: LiveWorkbenchProps) {
  const id = useRunState((state) => state.id)
  const actions = (
    <>
      <FindInRun />
      <ShownRunMark />
      {id && <ShareButton kind="run" target={id} label="Share" />}
      <RunMenu lesson={lesson} />
    </>
  )
  const graph = instead ?? <GraphPane welcome={welcome} actions={actions} />
  return (
    <>
      <Address />
      <Workbench side={side} graph={graph} inspector={<Inspector StepAction={ForkButton} />} />
    </>
  )
}
