import { useEffect, useLayoutEffect, useMemo, useState } from 'react'
import { addressWith } from '@/components/state/run/address'
import { useRunView } from '@/components/state/run/run-view'
import { borrowScenario, useScenarios } from '@/components/state/scenario/scenario-store'
import { messageOf } from '@/lib/base/input-error'
import { type Lesson, scenarioOf } from '@/lib/lessons/lesson'
import { flip, inEffect, settled } from '@/lib/lessons/switches'

/** Each switch was checked when the lesson was read, but not each mix of them. */
function setUp(lesson: Lesson, listed: string[]) {
  const chosen = settled(lesson.switches, listed)
  try {
    return { chosen, scenario: scenarioOf(lesson, chosen) }
  } catch (error) {
    return { chosen, scenario: lesson.scenario, problem: `${messageOf(error)}. Turn one of them off.` }
  }
}

const idsIn = (listed: string | null) => listed?.split(',') ?? []

/**
 * Puts the lesson's scenario in effect, under the switches in the address, so that a reload or a link keeps them. `on`
 * follows the scenario in effect, which the person can also edit from the chat and the Tools tab.
 */
export function useSwitches(lesson: Lesson, inAddress: string | null) {
  const { stopFollowing } = useRunView()
  const [listed, setListed] = useState(idsIn(inAddress))
  const { chosen, scenario, problem } = useMemo(() => setUp(lesson, listed), [lesson, listed])
  const borrowed = useScenarios((state) => state.borrowed)
  const on = useMemo(
    () => inEffect(lesson.switches, chosen, scenario, borrowed ?? scenario),
    [lesson, chosen, scenario, borrowed],
  )
  useLayoutEffect(() => borrowScenario(scenario), [scenario])
  useEffect(() => {
    const read = () => {
      const ids = idsIn(new URLSearchParams(location.search).get('on'))
      setListed((before) => (before.join() === ids.join() ? before : ids))
    }
    addEventListener('popstate', read)
    return () => removeEventListener('popstate', read)
  }, [])

  function toggle(id: string): void {
    const next = flip(lesson.switches, on, id)
    const address = new URL(addressWith({}), location.href)
    if (next.length > 0) address.searchParams.set('on', next.join(','))
    else address.searchParams.delete('on')
    stopFollowing()
    setListed(next)
    history.replaceState(null, '', address)
  }
  return { on, toggle, scenario, borrowed, problem }
}
