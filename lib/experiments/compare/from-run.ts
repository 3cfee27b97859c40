import stringify from 'safe-stable-stringify'
import { SLICE } from '../../cost/fat'
import { readFigures } from '../../guards/claims/read-figures'
import { recordingOf, replayScenario } from '../../import/fork-scenario'
import { preview } from '../../base/format'
import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { toolKeyOf } from '../../tools/tool-names'
import { answerOf } from '../../trace/answer'
import { textOf } from '../../base/content'
import { type Call, observationOf, type Run, type Turn } from '../../trace/run'
import type { Scenario } from '../../scenario/scenario'
import { rootTurn } from '../../trace/step'
import { traceAt } from '../../trace/traced'
import { itemAt } from '../selection/selection'
import { type TaskCheck, Design, MOST_EARLIER, type Task, type Variant } from './design'
import { numbersIn } from './grade'

const MOST_CHECKS = 3
/** Enough for a verdict on a single task. */
const SLIM_REPEATS = 8

const idsIn = (text: string) =>
  [...readFigures(text)].flatMap(({ type, start, end }) => (type === 'label' ? text.slice(start, end) : []))

/** The answer's figures and ids that the question did not give, those from a tool first. Without any, the answer as a whole. */
function checksFrom(turn: Turn, asked: string): TaskCheck[] {
  const answer = answerOf(turn)?.trim()
  if (!answer) return []
  const seen = turn.iterations.flatMap(({ calls }) => calls.map((call) => textOf(observationOf(call) ?? []))).join('\n')
  const given = new Set([...numbersIn(asked), ...idsIn(asked)])
  const unnumbered = answer.replace(/^ *\d+[.)] /gm, '')
  const facts = [...new Set([...numbersIn(unnumbered), ...idsIn(answer)])].filter((fact) => !given.has(fact))
  const grounded = facts.slice(0, 100).filter((fact) => seen.includes(String(fact)))
  const checks = (grounded.length > 0 ? grounded : facts)
    .slice(0, MOST_CHECKS)
    .map((fact) => (typeof fact === 'number' ? { number: fact } : { text: fact }))
  if (checks.length > 0) return checks
  const isScripted = turn.setup.model.choice.provider === 'scripted' && !traceAt(turn, turn.started)
  return [
    isScripted ? { text: answer } : { judge: `It agrees in substance with this answer: ${preview(answer, 2000)}` },
  ]
}

/** A bad run's answer is nothing to agree with. The note on it says what to avoid. */
const checksAgainst = (note: string): TaskCheck[] =>
  note ? [{ judge: `It does not have the fault that a person found in an earlier answer: ${note}` }] : []

/** A trace may hold a sub-agent's message only in the call that started it. */
function messageOf({ started, thread: { parent } }: Turn): string {
  const message = started.unrecorded ? '' : textOf(started.content)
  if (message.trim() || !parent?.requestedArgs) return message
  const { prompt } = parent.requestedArgs
  return typeof prompt === 'string' ? prompt : parent.request.rawArgs
}

type TaskFromRun = Task & { scenario: Scenario }

/** A turn as a task, with the set-up that it ran under. The tools of a trace are answered from its recording. */
export function taskFrom(id: string, run: Run, turn = run.main.turns.at(-1)): TaskFromRun {
  const message = turn && messageOf(turn)
  if (!turn || !message?.trim())
    throw new InputError(`Run ${id} does not hold what the person asked, so no task can be made from it.`)
  const { turns } = turn.thread
  const before = turns.slice(0, turns.indexOf(turn)).slice(-MOST_EARLIER)
  const earlier = before.map(messageOf).filter((text) => text.trim())
  const [first = turn] = before
  const mark = run.annotations?.mark
  return {
    message,
    earlier: earlier.length > 0 ? earlier : undefined,
    expect: mark?.verdict === 'bad' ? checksAgainst(mark.note) : checksFrom(turn, [...earlier, message].join('\n')),
    from: id,
    scenario: traceAt(first, first.started) ? replayScenario(turn, before) : turn.setup.scenario,
  }
}

/** Tasks under one scenario, by default the first's. One that ran under another set-up keeps its own. */
export function withOneSetup(made: TaskFromRun[], scenario = itemAt(made, 0).scenario) {
  const setupOf = (of: Scenario) => stringify({ ...of, model: null })
  const shared = setupOf(scenario)
  const tasks = made.map((task): Task => ({
    ...task,
    scenario: setupOf(task.scenario) === shared ? undefined : task.scenario,
  }))
  return { scenario, tasks }
}

const isTraced = ({ iteration: { turn }, observed }: Call) => traceAt(turn, observed ?? turn.started) !== undefined

/** The turn that made a call. A trace's sub-agent is tried on its own, since its caller is only played back. */
export const taskAround = (id: string, run: Run, call: Call): TaskFromRun =>
  taskFrom(id, run, isTraced(call) ? call.iteration.turn : rootTurn(call.iteration.turn))

/** A policy for this call's tool alone, as a variant takes it. */
export function policyFor(call: Call, policy: string): string {
  const source = isTraced(call) ? undefined : call.tool?.source
  const key = source ? toolKeyOf(source) : call.request.name
  // A fetched page has no policy of its own, and `TOOL=POLICY` cannot hold every name.
  return source?.kind === 'window' || /[:=]/.test(key) ? policy : `${key}=${policy}`
}

/** The turn that got the observation at `seq`, as it ran and with that tool's results cut. */
export function slimmerDesign(id: string, run: Run, seq: number): Design {
  const call = [...run.calls.values()].find(({ observed }) => observed?.seq === seq)
  if (!call) throw new InputError(`Event ${seq} of run ${id} is not an observation.`)
  const { name } = call.request
  const { turn } = call.iteration
  const { scenario, ...task } = taskAround(id, run, call)
  const isKept = scenario.tools.some((tool) => tool.name === name && 'recorded' in tool.answer && tool.answer.recorded)
  if (isTraced(call) && !(isKept && recordingOf(call, 'experiment')))
    throw new InputError(
      `This result of ${name} cannot be played back: it is too large, or not in the trace. Connect the real tool on the Tools page, and set up an experiment with it.`,
    )
  const source = isTraced(call) ? undefined : call.tool?.source
  const cut = (policy: string): Variant => ({ policy: [policyFor(call, policy)] })
  const { allowlist } = turn.setup
  const sliced = [...new Set(allowlist.map((tool) => (tool === name ? 'read_file_slice' : tool)))]
  const canSlice =
    source?.kind === 'builtin' &&
    source.name === 'read_file' &&
    !turn.thread.within &&
    Object.keys(scenario.servers).length === 0
  const design = {
    name: `A slimmer ${name}`,
    scenario,
    tasks: [task],
    repeats: SLIM_REPEATS,
    variants: [
      { name: 'original' },
      cut(`window:${SLICE}`),
      cut(`head:${SLICE}`),
      ...(canSlice ? [{ tools: sliced }] : []),
    ],
  }
  return parseWith(Design, design, `The experiment made from run ${id}`)
}
