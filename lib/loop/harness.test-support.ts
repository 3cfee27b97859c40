import { countParts } from '../cost/count-tokens'
import { providerModel } from '../models/provider-model'
import { scriptedModel } from '../models/scripted/scripted-model'
import { builtinTools } from '../samples/builtin-tools'
import { catalogTools } from '../tools/catalog'
import { definedTool } from '../tools/defined-tool'
import { Scenario } from '../scenario/scenario'
import { DEFAULT_TERMS } from '../scenario/default-terms'
import { applyAction } from './actions'
import { beginRun, changeSetup, setupOf } from './begin-run'
import { systemClock } from './clock'
import { beginTurn } from './context-pack'
import { Debug } from './debug'
import { forkRun, prefixFor } from './fork'
import { Action, ForkEdits } from './interventions'
import { runTurn } from './run-turn'
import { redactorOf } from '../redaction/secrets'

/** Time stands still until everything else is idle, then jumps to the next timer. Not for tools that do real I/O. */
export function virtualClock() {
  let now = Date.UTC(2027, 0, 1, 12)
  const timers = new Set()
  const fire = () => {
    const [next] = [...timers].toSorted((a, b) => a.at - b.at)
    if (!timers.delete(next)) return
    now = Math.max(now, next.at)
    next.action()
  }
  return {
    now: () => now,
    after(ms, action) {
      const timer = { at: now + ms, action }
      timers.add(timer)
      setImmediate(fire)
      return () => timers.delete(timer)
    },
  }
}

/** A read-only tool that accepts any object, unless `terms` say otherwise. */
export const testTool = (name, run, terms = {}) => ({
  contract: {
    ...DEFAULT_TERMS,
    name,
    description: name,
    parameters: { type: 'object' },
    effect: 'read-only',
    source: { kind: 'builtin', name },
    ...terms,
  },
  run,
})

export const asks = (name, args = {}) => ({
  type: 'call',
  id: `id_${name}`,
  name,
  rawArgs: typeof args === 'string' ? args : JSON.stringify(args),
})

/**
 * A model that gives these replies in turn, then "Done.". Each is a text, a list of parts, part of a model result, or a
 * function from the request to one of those.
 */
export function replies(...list) {
  const model = async (request) => {
    const next = list[model.requests.push(request) - 1] ?? 'Done.'
    const reply = typeof next === 'function' ? await next(request) : next
    const parts = typeof reply === 'string' ? [{ type: 'text', text: reply }] : reply
    const result = Array.isArray(parts) ? { parts } : parts
    return { parts: [], usage: null, raw: {}, ...(result.error ? {} : { finish: 'stop' }), ...result }
  }
  model.requests = []
  return model
}

/** The real loop with no store. `send` runs a turn and `act` answers a pause; both resolve to the run. */
export function harness({ scenario: given = {}, tools: extra = [], model, ask, keys = [], clock = systemClock } = {}) {
  let controller
  const state = { run: undefined, deltas: [], saves: [], cancel: () => controller.abort('cancelled') }
  const open = (scenario) => {
    const own = [
      ...builtinTools(scenario.builtins),
      ...scenario.tools.map((tool) => definedTool(tool, () => undefined)),
    ]
    return catalogTools([...own, ...extra], scenario)
  }
  const setupFor = (scenario) =>
    setupOf(
      scenario,
      open(scenario).map((tool) => tool.contract),
      clock.now(),
    )
  const loopFor = (scenario) => {
    const tools = open(scenario)
    controller = new AbortController()
    return {
      run: state.run,
      clock,
      signal: controller.signal,
      debug: state.debug && Debug.parse(state.debug),
      model: (choice) =>
        model ??
        (choice.provider === 'scripted' ? scriptedModel(scenario.script, countParts) : providerModel(choice, keys[0])),
      tool: (name) => tools.find((tool) => tool.contract.name === name)?.run,
      ask,
      redactor: redactorOf(() => keys),
      save: async (durable = false) => void state.saves.push({ count: state.run.events.length, durable }),
      onDelta: (_, delta) => state.deltas.push(delta),
    }
  }
  return Object.assign(state, {
    async send(message = 'Go.', changes = {}) {
      const scenario = Scenario.parse({ ...given, ...changes })
      const setup = setupFor(scenario)
      state.run ??= beginRun(setup, clock.now())
      const loop = loopFor(scenario)
      changeSetup(loop, setup)
      beginTurn(loop, state.run.main, message)
      await runTurn(loop)
      return state.run
    },
    /** Makes the run a fork of itself at an event. `scenario` in the edits is laid over the harness's own. */
    async fork(step, { scenario: changes, ...edits } = {}) {
      const scenario = Scenario.parse({ ...given, ...changes })
      const point = prefixFor(
        state.run,
        step,
        ForkEdits.parse(edits),
        redactorOf(() => keys),
      )
      state.run = point.run
      const loop = loopFor(scenario)
      forkRun(loop, 'original', point, { setup: setupFor(scenario) })
      await runTurn(loop)
      return state.run
    },
    async act(action) {
      const loop = loopFor(state.run.main.setup.scenario)
      const call = action.type === 'resume' || action.type === 'reply' ? {} : { call: state.run.paused?.call }
      applyAction(loop, Action.parse({ ...call, ...action }), 'tester')
      await runTurn(loop)
      return state.run
    },
  })
}

/** One turn through the real loop. */
export const play = ({ message, ...options }) => harness(options).send(message)

export const lastTurn = (run) => run.main.turns.at(-1)
export const stopOf = (run) => lastTurn(run).stopped?.reason
export const outcomes = (run) => [...run.calls.values()].map((call) => call.observed?.outcome)
