import { setImmediate } from 'node:timers/promises'
import { describe, expect, test, vi } from 'vitest'
import { sumOf } from '../../base/sum'
import { Limit, settle } from '../../experiments/attempt'
import { modelUses } from '../../tools/outside-uses'
import { Access } from '../access-schema'
import { mockModel } from './compare.test-support'
import { cancelExperiment, exportExperiment, loadExperiment, resumeExperiment, startExperiment } from './experiments'
import { kindNamed } from './kinds'
import { testEngine } from '../runs/runs.test-support'
import { requestContext } from '../engine'

vi.setConfig({ testTimeout: 60_000 })

const PRICE = { input: 10, output: 100 }
const tools = [
  { name: 'look', description: 'Looks.', effect: 'read-only', answer: { kind: 'canned', result: 'Seen.' } },
]
const prompts = Array.from({ length: 12 }, (_, n) => `Question ${n}`)
const REQUESTS = {
  selection: (model) => ({ scenario: { model, tools }, cases: prompts.map((prompt) => ({ prompt, tool: '' })) }),
  compare: (model) => ({
    experiment: { model, scenario: { tools, caps: { costUsd: 'none' } }, tasks: prompts, variants: ['head:100'] },
  }),
}

/** A provider whose replies would be `lengthOf` tokens long, and which keeps to the output limit that it is sent. */
function writer(lengthOf) {
  const billed = []
  async function respond({ body }, index) {
    const outputTokens = Math.min(lengthOf(index), body.max_tokens ?? Infinity)
    const usage = { inputTokens: 60, outputTokens }
    billed.push(usage)
    await setImmediate()
    return { text: 'Well.', usage, finish: outputTokens < lengthOf(index) ? 'length' : 'stop' }
  }
  const total = (input, output) => sumOf(billed, (usage) => usage.inputTokens * input + usage.outputTokens * output)
  return { respond, usd: () => total(PRICE.input, PRICE.output) / 1e6, tokens: () => total(1, 1) }
}

describe.each(['selection', 'compare'])('%s', (name) => {
  async function begin(respond, limit, price = PRICE) {
    const [{ engine }, { model, mock }, kind] = [
      await testEngine(),
      await mockModel(respond, price),
      await kindNamed(name),
    ]
    const context = requestContext(engine, Access.parse({ agreed: modelUses(model) }))
    const spec = await kind.resolve(context, REQUESTS[name](model))
    const running = await startExperiment(context, kind, spec, Limit.parse(limit))
    async function outcome({ id, done } = running) {
      await done
      const { stop, trials } = await loadExperiment(engine, id)
      return { stop, ...settle(trials) }
    }
    return { engine, mock, context, outcome, id: running.id }
  }

  test.each([
    ['one long reply', () => 100_000],
    ['long replies in flight together, after short ones', (index) => (index < 4 ? 10 : 100_000)],
    ['many replies of middling length', () => 3000],
  ])('%s cannot pass the limit, and what was cut is no result', async (_, lengthOf) => {
    const provider = writer(lengthOf)
    const { outcome } = await begin(provider.respond, { costUsd: 2, concurrency: 8 })
    const { stop, spent, answered, failed } = await outcome()
    expect([stop.reason, failed]).toEqual(['limit', []])
    expect(provider.usd()).toBeLessThanOrEqual(2)
    expect(spent.costUsd).toBeCloseTo(provider.usd(), 9)
    for (const { cost } of answered) expect([70, 3060]).toContain(cost.tokens)
  })

  test('a model with no price is held to the limit in tokens', async () => {
    const provider = writer((index) => (index < 3 ? 10 : 100_000))
    const { stop, spent } = await (await begin(provider.respond, { tokens: 20_000 }, null)).outcome()
    expect([stop.reason, spent.unpricedTokens]).toEqual(['limit', provider.tokens()])
    expect(provider.tokens()).toBeLessThanOrEqual(20_000)
  })

  test('a reply that was cut at its share is asked for again with more room', async () => {
    const provider = writer(() => 5000)
    const { stop, answered, spent } = await (await begin(provider.respond, { costUsd: 20, concurrency: 8 })).outcome()
    expect([stop.reason, answered.map(({ cost }) => cost.tokens)]).toEqual(['finished', prompts.map(() => 5060)])
    expect(spent.costUsd).toBeCloseTo(provider.usd(), 9)
  })

  test('with room for the longest reply, no output limit is sent', async () => {
    const { mock, outcome } = await begin(writer(() => 10).respond, {}, { input: 1, output: 5 })
    await outcome()
    expect(mock.requests.map(({ body }) => body.max_tokens)).toEqual(prompts.map(() => undefined))
  })

  test('requests in flight at a cancel are counted, at an estimate, and also after a resume', async () => {
    const never = new Promise(() => {})
    const usage = { inputTokens: 60, outputTokens: 10 }
    const respond = (_, index) => (index >= 3 && index < 7 ? never : { text: 'Well.', usage })
    const { engine, mock, context, id, outcome } = await begin(respond, {})
    await vi.waitFor(() => expect(mock.requests).toHaveLength(7), 30_000)
    await cancelExperiment(engine, id)
    const { spent } = await outcome()
    const estimated = spent.tokens - 3 * 70
    expect([spent.dropped, spent.unpricedTokens, estimated > 4 * 20]).toEqual([4, 0, true])
    expect(spent.costUsd).toBeCloseTo(3 * 0.0016 + (estimated * PRICE.input) / 1e6, 9)
    const report = await exportExperiment(engine, id, 'md')
    expect(report).toContain('with an estimate for 4 requests stopped in flight')
    expect(report).toContain('Partial result, from 3 of 12 attempts (cancelled).')
    expect((await outcome(await resumeExperiment(context, id))).spent.tokens).toBe(12 * 70 + estimated)
  })
})
