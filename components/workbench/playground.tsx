'use client'
import { useSearchParams } from 'next/navigation'
import { type ReactNode, useEffect } from 'react'
import { FirstLessonOffer } from '@/components/learn/first-lesson-offer'
import { addressWith } from './address'
import { followRun, stopFollowing } from './follow-run'
import { SidePane } from './side-pane'
import { Workbench } from './workbench'
import { useWorkbench } from './workbench-store'

/** Browsers limit how often the address may change, and a held arrow key would pass that. */
const ADDRESS_QUIET_MS = 120

function useAddress(): void {
  const wanted = useSearchParams().get('run')
  const selected = useWorkbench((state) => state.selected)
  useEffect(() => {
    const step = new URLSearchParams(location.search).get('step') ?? undefined
    if (wanted === null) stopFollowing()
    else if (wanted !== useWorkbench.getState().id) followRun(wanted, { step })
  }, [wanted])
  useEffect(() => stopFollowing, [])
  useEffect(() => {
    const timer = setTimeout(() => {
      const { id } = useWorkbench.getState()
      // With its own state handed back, the router is not told, and so does not drop a link that was just clicked.
      if (id !== undefined && id === new URLSearchParams(location.search).get('run'))
        history.replaceState(history.state, '', addressWith({ run: id, step: selected }))
    }, ADDRESS_QUIET_MS)
    return () => clearTimeout(timer)
  }, [selected])
}

/** The workbench on the run in the address. `side` takes the place of the chat and set-up. */
export function Playground({ side }: { side?: ReactNode }) {
  useAddress()
  return <Workbench side={side ?? <SidePane />} welcome={!side && <FirstLessonOffer />} />
}
