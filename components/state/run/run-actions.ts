import { api, apiWithAccess } from '@/components/api/client'
import { usedForRun } from '@/components/state/scenario/run-scenario'
import { currentScenario } from '@/components/state/scenario/scenario-store'
import type { Action, ForkEdits } from '@/lib/loop/interventions'
import type { ModelChoice } from '@/lib/scenario/model'
import type { Scenario } from '@/lib/scenario/scenario'
import type { RunEvent } from '@/lib/trace/events'
import { addressWith } from './address'
import { useDebug } from './debug-store'
import { expectEvents, followRun, stopFollowing } from './follow-run'
import { select, useWorkbench } from './run-store'

export const runPath = (rest: string): string => `runs/${useWorkbench.getState().id}/${rest}`

export const wholeEvent = async (event: RunEvent): Promise<RunEvent> =>
  event.clipped ? api(runPath(`events/${event.seq}`)) : event

/** Whether a message would go on with the run on screen. A run is one person's conversation. */
export const isFollowUp = ({ whole, trouble } = useWorkbench.getState(), { user } = currentScenario()): boolean =>
  whole !== undefined && !whole.imported && !trouble?.final && whole.main.setup.scenario.user === user

const isPaced = ({ model }: Pick<Scenario, 'model'>): boolean =>
  model.provider === 'scripted' && !useDebug.getState().step

function openRun(id: string, scenario: Scenario): void {
  followRun(id, { paced: isPaced(scenario) })
  history.pushState(null, '', addressWith({ run: id }))
}

export async function send(message: string, { step = false } = {}): Promise<void> {
  useDebug.setState({ step })
  const scenario = currentScenario()
  const followUp = isFollowUp()
  const body = { scenario, message, debug: useDebug.getState() }
  const { id } = await apiWithAccess<{ id: string }>(followUp ? runPath('turns') : 'runs', body)
  usedForRun(id)
  if (!followUp) return openRun(id, scenario)
  select(undefined)
  expectEvents(isPaced(scenario))
}

export async function act(action: Action, model?: ModelChoice): Promise<void> {
  const { scenario } = useWorkbench.getState().whole?.main.setup ?? { scenario: currentScenario() }
  // Also after a failure: it usually means that another tab acted first, and that should now be shown.
  await apiWithAccess(runPath('actions'), { action, model, debug: useDebug.getState() }).finally(() =>
    expectEvents(isPaced({ model: model ?? scenario.model })),
  )
  select(undefined)
}

export function resume({ step = false } = {}): Promise<void> {
  useDebug.setState({ step })
  // The model's id, address or settings may have been corrected since it failed.
  const failed = useWorkbench.getState().whole?.main.turns.at(-1)?.stopped?.reason === 'model-error'
  return act({ type: 'resume' }, failed && isFollowUp() ? currentScenario().model : undefined)
}

export async function fork(step: number, edits: ForkEdits, scenario: Scenario): Promise<void> {
  const { id } = await apiWithAccess<{ id: string }>(runPath('forks'), {
    step,
    edits,
    scenario,
    debug: useDebug.getState(),
  })
  openRun(id, scenario)
}

export async function pause(): Promise<void> {
  await api(runPath('pause'), { method: 'POST' })
  useDebug.setState({ step: true })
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
