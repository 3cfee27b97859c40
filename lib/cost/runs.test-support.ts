import { textContent } from '../base/content'
import { applyEvent, foldEvents } from '../trace/fold'
import { contextOf } from '../trace/context'
import { callId, NO_USAGE } from '../trace/reply'
import { billedUsage } from '../trace/run'
import { Scenario } from '../scenario/scenario'
import fc from 'fast-check'
import { costOf } from './prices/cost-of'
import { estimateInput } from './estimate-input'
import { priceOf } from './prices/price-of'

export const NOW = Date.UTC(2026, 10, 1)

export function priced(provider, id = '', more = {}) {
  const choice = { provider, id, ...more }
  return { choice, price: priceOf(choice, NOW) }
}

/**
 * A synthetic run from sizes alone. Each step is one attempt at a model:
 * `{ calls: [{ tool, args, tokens, text, outcome, sha256, steps }], usage, failed, change, afterMs }`. A call's `steps` are a
 * sub-agent's, and `usage` may be a function of the estimated input.
 */
export function runOf(steps, { model = priced('scripted'), system = 96, tools = ['read', 'write'] } = {}) {
  const catalog = tools.map((name) => ({ name, tokens: 46, source: { kind: 'canned', name } }))
  const scenario = Scenario.parse({})
  const setup = {
    scenario,
    system: { text: 'System.', tokens: system },
    catalog,
    allowlist: tools,
    model,
    cheaper: null,
  }
  let at = NOW
  const run = foldEvents([{ type: 'run-started', seq: 0, at, version: 1, source: 'test', setup }])

  function turn(steps, thread) {
    const add = (event) => applyEvent(run, { ...event, thread, seq: run.events.length, at })
    add({ type: 'turn-started', content: textContent('Go.'), tokens: 16 })
    add({ type: 'context-packed', memories: null })
    for (const { calls = [], usage: given, failed, change, afterMs = 0 } of steps) {
      at += afterMs
      if (change) add({ type: 'setup-changed', change })
      if (change) add({ type: 'turn-started', content: textContent('Again.'), tokens: 16 })
      if (change) add({ type: 'context-packed', memories: null })
      add({ type: 'model-started', estimatedInput: 0 })
      const decision = run.decisions.at(-1)
      const { started, model } = decision
      // Long runs report their usage, which spares estimating each context.
      if (typeof given !== 'object' || given.inputTokens == null)
        started.estimatedInput = estimateInput(contextOf(decision), model.choice)

      const usage = given
        ? { ...NO_USAGE, ...(typeof given === 'function' ? given(started.estimatedInput) : given) }
        : null
      const parts = failed
        ? []
        : calls.map(({ tool = 'read', args = {} }) => ({
            type: 'call',
            id: '',
            name: tool,
            rawArgs: JSON.stringify(args),
          }))
      const ended = { type: failed ? 'model-failed' : 'model-replied', parts, tokens: failed ? 0 : 12, usage }
      const seq = run.events.length
      add({ ...ended, costUsd: model.price && costOf(billedUsage(started, ended), model.price) })

      for (const [index, { tokens = 96, text, outcome = 'ok', sha256, steps }] of (failed ? [] : calls).entries()) {
        const call = callId(seq, index)
        if (steps) turn(steps, call)
        const content = text ? textContent(text) : []
        add({ type: 'call-observed', call, outcome, tokens, content, sha256: sha256 ?? call, checks: [] })
      }
    }
    add({ type: 'turn-stopped', reason: 'answered' })
  }
  turn(steps)
  return run
}

const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 })
const rarely = (arbitrary) => fc.oneof({ arbitrary: fc.constant(undefined), weight: 6 }, { arbitrary, weight: 1 })
const count = fc.option(fc.nat(30_000))

const MODELS = [
  priced('scripted'),
  priced('anthropic', 'claude-sonnet-4-5'),
  priced('openai', 'gpt-4o'),
  priced('google', 'gemini-2.0-flash'),
  priced('ollama', 'qwen3'),
]

const usage = fc.oneof(
  fc.record(Object.fromEntries(Object.keys(NO_USAGE).map((key) => [key, count]))),
  fc.tuple(fc.integer({ min: 80, max: 140 }), fc.nat(100), fc.nat(100)).map(([size, read, write]) => (estimate) => ({
    inputTokens: Math.round((estimate * size) / 100),
    cacheReadTokens: Math.round((estimate * read) / 100),
    cacheWriteTokens: Math.round((estimate * write) / 100),
  })),
)

const stepsOf = (inner) =>
  fc.array(
    fc.record({
      calls: fc.array(
        fc.record({
          tool: fc.constantFrom('read', 'write', 'missing'),
          tokens: fc.oneof(fc.nat(300), fc.nat(150_000)),
          outcome: fc.constantFrom('ok', 'ok', 'error'),
          steps: rarely(inner),
        }),
        { maxLength: 3 },
      ),
      usage: maybe(usage),
      failed: rarely(fc.constant(true)),
      change: rarely(fc.constantFrom({ allowlist: [] }, ...MODELS.map((model) => ({ model })))),
    }),
    { maxLength: 8 },
  )

/** Priced runs whose reported usage may or may not have anything to do with their content. */
export const anyRun = fc
  .tuple(stepsOf(stepsOf(fc.constant(undefined))), fc.constantFrom(...MODELS), fc.constantFrom(0, 96, 5000))
  .map(([steps, model, system]) => [steps, { model, system }])
