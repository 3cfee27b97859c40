import { parseAsArrayOf, parseAsString, useQueryStates } from 'nuqs'
import { useLayoutEffect, useMemo } from 'react'
import { RUN_PARAMS } from '@/components/state/run/address'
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

const PARAMS = { on: parseAsArrayOf(parseAsString).withDefault([]), ...RUN_PARAMS }

/**
 * Puts the lesson's scenario in effect, under the switches in the address, so that a reload or a link keeps them. `on`
 * follows the scenario in effect, which the person can also edit from the chat and the Tools tab.
 */
export function useSwitches(lesson: Lesson) {
  const { stopFollowing } = useRunView()
  const [{ on: listed }, setAddress] = useQueryStates(PARAMS)
  const { chosen, scenario, problem } = useMemo(() => setUp(lesson, listed), [lesson, listed])
  const borrowed = useScenarios((state) => state.borrowed)
  const on = useMemo(
    () => inEffect(lesson.switches, chosen, scenario, borrowed ?? scenario),
    [lesson, chosen, scenario, borrowed],
  )
  useLayoutEffect(() => borrowScenario(scenario), [scenario])

  function toggle(id: string): void {
    stopFollowing()
    // Edits go, also where the address stays the same.
    borrowScenario(scenario)
    void setAddress({ on: flip(lesson.switches, on, id), run: null, step: null })
  }
  return { on, toggle, scenario, borrowed, problem }
}
