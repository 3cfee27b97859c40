import { api, apiWithAccess } from '@/components/api/client'
import { currentScenario, usedForRun } from '@/components/scenario/scenario-store'
import type { Action } from '@/lib/loop/actions'
import type { RunEvent } from '@/lib/trace/events'
import { addressWith } from './address'
import { expectEvents, followRun, stopFollowing } from './follow-run'
import { select, useWorkbench } from './workbench-store'

export const runPath = (rest: string): string => `runs/${useWorkbench.getState().id}/${rest}`

export const wholeEvent = async (event: RunEvent): Promise<RunEvent> =>
  event.clipped ? api(runPath(`events/${event.seq}`)) : event

/** Whether a message would go on with the run on screen. A run is one person's conversation. */
export const isFollowUp = ({ run, trouble } = useWorkbench.getState(), { user } = currentScenario()): boolean =>
  run !== undefined && !trouble?.final && run.main.setup.scenario.user === user

export async function send(message: string): Promise<void> {
  const scenario = currentScenario()
  const paced = scenario.model.provider === 'scripted'
  const followUp = isFollowUp()
  const { id } = await apiWithAccess<{ id: string }>(followUp ? runPath('turns') : 'runs', { scenario, message })
  usedForRun(id)
  if (followUp) {
    select(undefined)
    return expectEvents(paced)
  }
  followRun(id, { paced })
  history.pushState(null, '', addressWith({ run: id }))
}

export async function act(action: Action): Promise<void> {
  const paced = useWorkbench.getState().run?.main.setup.model.choice.provider === 'scripted'
  // Also after a failure: it usually means that another tab acted first, and that should now be shown.
  await apiWithAccess(runPath('actions'), { action }).finally(() => expectEvents(paced))
  select(undefined)
}

export async function cancel(): Promise<void> {
  await api(runPath('cancel'), { method: 'POST' })
  expectEvents(false)
}

export function newRun(): void {
  if (useWorkbench.getState().id === undefined) return
  stopFollowing()
  history.pushState(null, '', addressWith({}))
}
