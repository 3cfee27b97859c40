import { answerPause } from '../../experiments/compare/answer-pause'
import { type Graded, isApproved, writesOutside } from '../../experiments/compare/comparison'
import type { TaskCheck } from '../../experiments/compare/design'
import { isFresh, isIsolated } from '../../experiments/compare/fresh'
import { gradeRun } from '../../experiments/compare/grade'
import { measureRun, type Ran } from '../../experiments/compare/measure-run'
import { scenarioFor } from '../../experiments/compare/vary'
import { itemAt } from '../../experiments/selection/selection'
import { agentFailure, type AttemptItem, type Failure, NO_SPEND } from '../../experiments/attempt'
import { systemClock, whenAborted, withTimeout } from '../../loop/clock'
import { finalFailure } from '../../loop/decide'
import type { Loop } from '../../loop/loop'
import { unattendedAnswer } from '../../tools/mcp/form-answer'
import { STOPPED } from '../../models/reply/explain-error'
import { preview } from '../../base/format'
import { InputError, messageOf } from '../../base/input-error'
import { matchPattern } from '../../base/with-deadline'
import { errorResult } from '../../tools/tool'
import { answerOf } from '../../trace/answer'
import { textOf } from '../../base/content'
import type { ModelError } from '../../trace/reply'
import type { Run } from '../../trace/run'
import type { Scenario } from '../../scenario/scenario'
import { openScenario } from '../turns/open-scenario'
import { continueRun, followUp, type Started, startRun } from '../turns/turns'
import type { AttemptScope } from './workspace'

/** Waits until a turn stops, answering in a person's place. */
async function finish(scope: AttemptScope, started: Started): Promise<Started> {
  const { context, spec, signal } = scope
  const { id, run, done } = started
  const stop = () => context.live.get(id)?.controller.abort(signal.reason)
  if (signal.aborted) stop()
  signal.addEventListener('abort', stop)
  await done.finally(() => signal.removeEventListener('abort', stop))
  const call = run.calls.get(run.paused?.call ?? '')
  if (!run.paused || !call) return started
  const action = answerPause(call, run.paused.waitsFor, signal.aborted ? 'none' : spec.approve)
  return finish(scope, await continueRun(context, id, { action, via: 'experiment' }))
}

/** A form is accepted with its defaults only for a tool that the experiment approves. */
const answerInPlace =
  ({ spec: { approve } }: AttemptScope): Loop['ask'] =>
  async ({ request, call }) => {
    const mayAccept = approve === 'all' || (approve !== 'none' && approve.includes(call.request.name))
    return { ...unattendedAnswer(request, mayAccept), by: 'the experiment' }
  }

/** Why a run says nothing about its variant. A context that overflowed does say something. */
function failureOf({ main, paused, decisions }: Run): ModelError | undefined {
  const turn = main.turns.at(-1)
  const reason = turn?.stopped?.reason
  if (!turn || paused || reason === 'cancelled' || reason === 'interrupted') return STOPPED
  // A sub-agent's turn counts too: its caller goes on, but without what it asked for.
  const turns = [...new Set(decisions.map(({ iteration }) => iteration.turn))]
  const failures = turns.flatMap((each) => (each.stopped?.reason === 'model-error' && finalFailure(each)) || [])
  return failures.find(({ kind }) => kind !== 'context')
}

/** Runs a tool on the state that the run left. The model is not shown it, and no fault strikes it. */
async function checkAfter(
  { context, spec, signal }: AttemptScope,
  scenario: Scenario,
  { world, main }: Run,
  { tool: name, args, pattern }: NonNullable<TaskCheck['after']>,
): Promise<Graded> {
  const check = `Afterwards ${name} ${pattern ? `matches /${preview(pattern)}/` : 'succeeds'}`
  const open = await openScenario(context, scenario)
  const tool = main.setup.catalog.find((other) => other.name === name)
  const call = open.tool(name)
  if (!tool || !call || (writesOutside(tool, scenario) && !isApproved(tool, scenario, spec.approve)))
    return { check, passed: false, why: 'It cannot be run in this variant.' }
  const result = await withTimeout(
    { clock: systemClock, signal },
    [tool.timeoutSeconds * 1000, 'timeout'],
    async (limit) =>
      Promise.race([call(args, { scenario, world, now: Date.now(), signal: limit }), whenAborted(limit)]),
  ).catch((error: unknown) => errorResult('tool_failed', messageOf(error)))
  if (!result) return { check, passed: false, why: 'It did not respond in time.' }
  const text = textOf(result.content)
  const passed = !result.isError && (!pattern || matchPattern(pattern, text) !== null)
  return { check, passed, why: preview(open.redactor.redact(text).value, 300) }
}

/** Why an attempt's own servers are not ready. One that does not start says nothing about the variant. */
async function startServers({ context, signal }: AttemptScope, scenario: Scenario): Promise<Failure | undefined> {
  try {
    await withTimeout({ clock: systemClock, signal }, [null, ''], (own) =>
      Promise.race([openScenario(context, scenario), whenAborted(own)]),
    )
    return signal.aborted ? STOPPED : undefined
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return agentFailure(error.message)
  }
}

/** One attempt by our own loop: a stored run of its own, and the checks that the run settles. */
export async function runLoop(given: AttemptScope, item: AttemptItem, wanted: TaskCheck[]): Promise<Ran> {
  const scope = { ...given, context: { ...given.context, ask: answerInPlace(given) } }
  const { context, spec } = scope
  const { design } = spec
  const task = itemAt(design.tasks, item.case)
  const scenario = {
    ...scenarioFor(design, task, itemAt(design.variants, item.variant), item.case * design.repeats + item.repeat),
    name: `${spec.name} · ${itemAt(spec.variants, item.variant).name}`,
  }
  const unready = isFresh(design) && (await startServers(scope, scenario))
  if (unready) return { cost: NO_SPEND, failure: unready }
  const [first, ...rest] = [...(task.earlier ?? []), task.message]
  const started = await startRun(context, scenario, first)
  await context.store.experiments.markRun(started.id)
  let { id, run } = await finish(scope, started)
  for (const message of rest)
    if (!failureOf(run)) ({ id, run } = await finish(scope, await followUp(context, id, { message, scenario })))

  const measured = measureRun(id, run, (server) => isIsolated(design, scenario.servers[server]))
  const failure = failureOf(run)
  if (failure) return { cost: measured.bill, failure }
  const checks = gradeRun(run, wanted)
  for (const { after } of wanted) if (after) checks.push(await checkAfter(scope, scenario, run, after))
  return { measured, checks, answer: answerOf(itemAt(run.main.turns, run.main.turns.length - 1)) ?? '' }
}
