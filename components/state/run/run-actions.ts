import { call, callWithAccess } from '@/components/api/call'
import { rememberLastRun } from '@/components/state/scenario/run-scenario'
import { currentScenario } from '@/components/state/scenario/scenario-store'
import type { Action, ForkEdits } from '@/lib/loop/interventions'
import type { ModelChoice } from '@/lib/scenario/model'
import type { Scenario } from '@/lib/scenario/scenario'
import type { RunEvent } from '@/lib/trace/events'
import { useDebug } from './debug-store'
import type { Follower } from './follower'
import type { RunState, RunStore } from './run-store'

/** Whether a message would go on with the run on screen. A run is one person's conversation. */
export const isFollowUp = ({ whole, trouble }: RunState, { user } = currentScenario()): boolean =>
  whole !== undefined && !whole.imported && !trouble?.final && whole.main.setup.scenario.user === user

const isPaced = ({ model }: Pick<Scenario, 'model'>): boolean =>
  model.provider === 'scripted' && !useDebug.getState().step

/** What a person can ask the server to do with the run in a store. */
export function createRunActions(store: RunStore, { followRun, stopFollowing, expectEvents }: Follower) {
  const thisRun = () => ({ id: store.getState().id ?? '' })

  const wholeEvent = async (event: RunEvent): Promise<RunEvent> =>
    event.clipped ? call('GET /api/runs/{id}/events/{seq}', { params: { ...thisRun(), seq: event.seq } }) : event

  const openRun = (id: string, scenario: Scenario): void => followRun(id, { paced: isPaced(scenario) })

  async function send(message: string, { step = false } = {}): Promise<void> {
    useDebug.setState({ step })
    const scenario = currentScenario()
    const followUp = isFollowUp(store.getState())
    const body = { scenario, message, debug: useDebug.getState() }
    const { id } = await (followUp
      ? callWithAccess('POST /api/runs/{id}/turns', { params: thisRun(), body })
      : callWithAccess('POST /api/runs', { body }))
    rememberLastRun(id)
    if (!followUp) return openRun(id, scenario)
    store.select(undefined)
    expectEvents(isPaced(scenario))
  }

  async function act(action: Action, model?: ModelChoice): Promise<void> {
    const { scenario } = store.getState().whole?.main.setup ?? { scenario: currentScenario() }
    // Also after a failure: it usually means that another tab acted first, and that should now be shown.
    const body = { action, model, debug: useDebug.getState() }
    await callWithAccess('POST /api/runs/{id}/actions', { params: thisRun(), body }).finally(() =>
      expectEvents(isPaced({ model: model ?? scenario.model })),
    )
    store.select(undefined)
  }

  function resume({ step = false } = {}): Promise<void> {
    useDebug.setState({ step })
    // The model's id, address or settings may have been corrected since it failed.
    const failed = store.getState().whole?.main.turns.at(-1)?.stopped?.reason === 'model-error'
    return act({ type: 'resume' }, failed && isFollowUp(store.getState()) ? currentScenario().model : undefined)
  }

  async function fork(step: number, edits: ForkEdits, scenario: Scenario): Promise<void> {
    const body = { step, edits, scenario, debug: useDebug.getState() }
    const { id } = await callWithAccess('POST /api/runs/{id}/forks', { params: thisRun(), body })
    openRun(id, scenario)
  }

  async function pause(): Promise<void> {
    await call('POST /api/runs/{id}/pause', { params: thisRun() })
    useDebug.setState({ step: true })
  }

  async function cancel(): Promise<void> {
    await call('POST /api/runs/{id}/cancel', { params: thisRun() })
    expectEvents(false)
  }

  function newRun(): void {
    if (store.getState().id !== undefined) stopFollowing()
  }

  return { wholeEvent, send, act, resume, fork, pause, cancel, newRun }
}
