import { groupBy } from '../cost/sum'
import { InputError } from '../text/input-error'
import { textOf } from '../trace/content'
import { failureKey, foldEvents } from '../trace/fold'
import { type Call, observationOf, type Run, type Turn } from '../trace/run'
import { Caps, Scenario } from '../trace/setup/scenario'
import { UNPRICED_TOKEN_CAP } from '../trace/setup/setup'
import type { Recorded } from '../trace/setup/tool'
import { traceAt, whyNoFork } from '../trace/traced'

/** In characters. A scenario travels with each request and is kept in the browser, so calls past this are answered by hand. */
const MOST_RECORDED = 1e6
const MOST_SECONDS = 1e6

/** Tool → the results of the calls that a fork of this turn may ask for again, the nearest first if not all fit. */
function recordings(calls: Call[], step: number, turn: Turn): Map<string, Recorded[]> {
  const byKey = groupBy(calls, (call) => failureKey(call.request.name, call.requestedArgs))
  const lastSeen = (same: Call[]) => same.at(-1)?.observed?.seq ?? Infinity
  const ahead = [...byKey.values()].filter((same) => lastSeen(same) >= step)
  const behind = [...byKey.values()].filter((same) => lastSeen(same) < step && lastSeen(same) > turn.started.seq)

  const byTool = new Map<string, Recorded[]>()
  let room = MOST_RECORDED
  for (const same of [...ahead, ...behind])
    for (const call of same) {
      const { request, requestedArgs: args, observed } = call
      const content = observationOf(call)
      // Results are matched by their order, so none can follow one that is left out.
      if (!args || !content || observed?.unrecorded || content.some(({ type }) => type !== 'text')) break
      const recorded = { args, result: textOf(content), isError: observed?.outcome !== 'ok' }
      const size = recorded.result.length + request.rawArgs.length + 50
      if (size > room) break
      room -= size
      if (byTool.get(request.name)?.push(recorded) === undefined) byTool.set(request.name, [recorded])
    }
  return byTool
}

/** The usual caps, on top of what the turn had spent in the trace. */
function capsAfter({ iterations, spent }: Turn): Caps {
  const usual = Caps.parse({})
  const plus = (cap: number | 'none', used: number) => (cap === 'none' ? cap : cap + used)
  return {
    iterations: plus(usual.iterations, iterations.length),
    tokens: UNPRICED_TOKEN_CAP + Math.ceil(spent.tokens),
    costUsd: plus(usual.costUsd, Math.ceil(spent.costUsd * 100) / 100),
    seconds: spent.ms / 1000 > MOST_SECONDS / 2 ? 'none' : plus(usual.seconds, Math.ceil(spent.ms / 1000)),
  }
}

/**
 * What a fork of a trace goes on under: the prompt, tools and model of that step, each tool answered from the recording
 * or else by hand. Undefined where the step is not a trace's.
 */
export function forkScenario(run: Run, step: number): Scenario | undefined {
  if (!run.main.trace) return undefined
  const { setup, turns } = foldEvents(run.events.slice(0, step + 1)).main
  const turn = turns.at(-1)
  const trace = turn && step < run.events.length && traceAt(turn, { seq: step })
  if (!trace) return undefined
  const problem = whyNoFork(run.events, step)
  if (problem) throw new InputError(problem)

  const calls = [...run.calls.values()].filter(
    ({ id, iteration }) => iteration.turn.thread === run.main && traceAt(turn, { seq: Number.parseInt(id) }),
  )
  const recorded = recordings(calls, step, turn)
  const known = trace.unrecorded.includes('catalog')
    ? calls.map(({ request: { name } }) => ({ name, description: '', parameters: { type: 'object' } }))
    : setup.catalog
  const tools = [...new Map(known.map((tool) => [tool.name, tool])).values()].flatMap(
    ({ name, description, parameters }) =>
      name ? { name, description, parameters, answer: { kind: 'hand', recorded: recorded.get(name) } } : [],
  )
  return Scenario.parse({
    name: setup.scenario.name,
    system: setup.system.text,
    model: setup.model.choice,
    tools,
    caps: capsAfter(turn),
    observations: 'full',
  })
}
