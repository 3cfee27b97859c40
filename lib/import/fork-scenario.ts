import { groupBy } from '../base/sum'
import { InputError } from '../base/input-error'
import { failureKey, foldEvents } from '../trace/fold'
import { type Call, observationOf, type Run, type Spent, type Turn } from '../trace/run'
import { Caps, Scenario } from '../scenario/scenario'
import { type Setup, UNPRICED_TOKEN_CAP } from '../scenario/setup'
import type { Recorded } from '../scenario/tool'
import { traceAt, whyNoFork } from '../trace/traced'

/** In characters. A scenario travels with each request and is kept in the browser, so calls past this are answered by hand. */
const MOST_RECORDED = 1e6
const MOST_SECONDS = 1e6
/** A variant may need a fetch for every call that the recorded turn made. */
const VARIANT_ROOM = 2
/** Dollars per million tokens, for a trace whose model has no price. */
const GUESSED_RATE = 3

const callsOf = ({ iterations }: Turn): Call[] => iterations.flatMap(({ calls }) => calls)

/** In a fork a person answers for a result that is not all text. An experiment has nobody to ask, so it names those parts. */
type Use = 'fork' | 'experiment'

/** Undefined where the trace lacks the call's arguments or its result. */
export function recordingOf(call: Call, use: Use): Recorded | undefined {
  const { requestedArgs: args, observed } = call
  const content = observationOf(call)
  if (!args || !content || observed?.unrecorded) return undefined
  if (use === 'fork' && content.some(({ type }) => type !== 'text')) return undefined
  const texts = content.map((part) =>
    part.type === 'text' ? part.text : `[${part.type === 'image' ? 'image' : part.label} left out]`,
  )
  return { args, result: texts.join('\n'), isError: observed?.outcome !== 'ok' }
}

/** Tool → the results of the calls that may be asked for again. If not all fit, those from event `from` on come first. */
function recordings(calls: Call[], from: number, since: number, use: Use): Map<string, Recorded[]> {
  const byKey = groupBy(calls, (call) => failureKey(call.request.name, call.requestedArgs))
  const lastSeen = (same: Call[]) => same.at(-1)?.observed?.seq ?? Infinity
  const ahead = [...byKey.values()].filter((same) => lastSeen(same) >= from)
  const behind = [...byKey.values()].filter((same) => lastSeen(same) < from && lastSeen(same) > since)

  const byTool = new Map<string, Recorded[]>()
  let room = MOST_RECORDED
  for (const same of [...ahead, ...behind])
    for (const call of same) {
      const { name, rawArgs } = call.request
      const recorded = recordingOf(call, use)
      const size = (recorded?.result.length ?? 0) + rawArgs.length + 50
      // Results are matched by their order, so none can follow one that is left out.
      if (!recorded || size > room) break
      room -= size
      if (byTool.get(name)?.push(recorded) === undefined) byTool.set(name, [recorded])
    }
  return byTool
}

/** The usual caps, on top of what a turn takes. */
function capsAbove({
  iterations,
  tokens,
  costUsd,
  ms,
}: Omit<Spent, 'estimated' | 'incomplete'> & { iterations: number }): Caps {
  const usual = Caps.parse({})
  const plus = (cap: number | 'none', used: number) => (cap === 'none' ? cap : cap + used)
  return {
    iterations: plus(usual.iterations, iterations),
    tokens: UNPRICED_TOKEN_CAP + Math.ceil(tokens),
    costUsd: plus(usual.costUsd, Math.ceil(costUsd * 100) / 100),
    seconds: ms / 1000 > MOST_SECONDS / 2 ? 'none' : plus(usual.seconds, Math.ceil(ms / 1000)),
  }
}

/** The prompt, tools and model of a set-up, with each tool answered from the recording or else by hand. */
function recordedScenario(setup: Setup, called: Call[], recorded: Map<string, Recorded[]>, caps: Caps): Scenario {
  const guessed = called.map(({ request: { name } }) => ({ name, description: '', parameters: { type: 'object' } }))
  const known = [...new Map([...setup.catalog, ...guessed, ...setup.catalog].map((tool) => [tool.name, tool])).values()]
  const tools = known.flatMap(({ name, description, parameters }) =>
    name ? { name, description, parameters, answer: { kind: 'hand', recorded: recorded.get(name) } } : [],
  )
  return Scenario.parse({
    name: setup.scenario.name,
    system: setup.system.text,
    model: setup.model.choice,
    tools,
    caps,
    observations: 'full',
  })
}

/** What a fork of a trace goes on under, with room for the whole turn. Undefined where the step is not a trace's. */
export function forkScenario(run: Run, step: number): Scenario | undefined {
  if (!run.main.trace) return undefined
  const { setup, turns } = foldEvents(run.events.slice(0, step + 1)).main
  const turn = run.main.turns[turns.length - 1]
  const trace = turn && step < run.events.length && traceAt(turn, { seq: step })
  if (!trace) return undefined
  const problem = whyNoFork(run.events, step)
  if (problem) throw new InputError(problem)

  const calls = run.main.turns.flatMap(callsOf).filter(({ id }) => traceAt(turn, { seq: Number.parseInt(id) }))
  const caps = capsAbove({ iterations: turn.iterations.length, ...turn.spent })
  const called = trace.unrecorded.includes('catalog') ? calls : []
  return recordedScenario(setup, called, recordings(calls, step, turn.started.seq, 'fork'), caps)
}

/** A replay finds none of the cache that the recorded turn read from. */
const uncachedUsd = ({ spent, setup }: Turn): number =>
  Math.max(spent.costUsd, (spent.tokens * (setup.model.price?.input ?? GUESSED_RATE)) / 1e6)

/** What `turn` of a trace, after `earlier` ones of its thread, is run again under. The thread may be a sub-agent's. */
export function replayScenario(turn: Turn, earlier: Turn[]): Scenario {
  const turns = [...earlier, turn]
  const most = (taken: (each: Turn) => number) => Math.max(...turns.map(taken))
  const caps = capsAbove({
    iterations: VARIANT_ROOM * most(({ iterations }) => iterations.length),
    tokens: VARIANT_ROOM * most(({ spent }) => spent.tokens),
    costUsd: VARIANT_ROOM * most(uncachedUsd),
    ms: VARIANT_ROOM * most(({ spent }) => spent.ms),
  })
  const calls = turns.flatMap(callsOf)
  const { setup, thread } = turn
  const model = setup.model.choice.id ? setup.model : (thread.within?.setup.model ?? setup.model)
  const scenario = recordedScenario(
    { ...setup, model },
    calls,
    recordings(calls, turn.started.seq, 0, 'experiment'),
    caps,
  )
  const longestMessage = most(({ started }) => started.tokens)
  return { ...scenario, maxInputTokens: Math.max(scenario.maxInputTokens, longestMessage) }
}
