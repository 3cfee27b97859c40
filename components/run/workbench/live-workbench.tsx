'use client'
import { useSearchParams } from 'next/navigation'
import { type ReactNode, useEffect } from 'react'
import { FirstLessonOffer } from '@/components/pages/playground/first-lesson-offer'
import { SidePane } from '@/components/pages/playground/side-pane'
import { addressWith } from '@/components/state/run/address'
import { followRun, stopFollowing } from '@/components/state/run/follow-run'
import { useWorkbench } from '@/components/state/run/run-store'
import { Workbench } from './workbench'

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
