import { useEffect, useState } from 'react'
import { addressWith } from '@/components/workbench/address'
import { stopFollowing } from '@/components/workbench/follow-run'
import type { Lesson } from '@/lib/scenarios/lessons/lesson'
import { flip } from '@/lib/scenarios/lessons/switches'

/** The ids of the switches that are on. They are in the address beside the run, so a reload or a link keeps them. */
export function useSwitches({ switches }: Lesson, inAddress: string | null) {
  const [listed, setListed] = useState(inAddress ?? '')
  useEffect(() => {
    const read = () => setListed(new URLSearchParams(location.search).get('on') ?? '')
    addEventListener('popstate', read)
    return () => removeEventListener('popstate', read)
  }, [])

  function toggle(id: string): void {
    const next = flip(switches, listed.split(','), id).join(',')
    const address = new URL(addressWith({}), location.href)
    if (next) address.searchParams.set('on', next)
    else address.searchParams.delete('on')
    stopFollowing()
    setListed(next)
    history.replaceState(null, '', address)
  }
  return { listed, toggle }
}
