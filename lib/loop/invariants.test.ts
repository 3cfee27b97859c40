import fc from 'fast-check'
import { expect, test } from 'vitest'
import { jsonResult } from '../tools/tool'
import { StopReason } from '../trace/events'
import { foldEvents } from '../trace/fold'
import { NO_USAGE } from '../trace/reply'
import { billedUsage } from '../trace/run'
import { asks, harness, replies, testTool, virtualClock } from './harness.test-support'
import { replay } from './replay'

const TERMS = {
  read: {},
  mine: { identity: { user: 'user', org: 'tenant' }, retries: 1 },
  note: { effect: 'reversible' },
  pay: { effect: 'consequential', identity: { user: 'user' } },
  adults: {},
}
const NAMES = Object.keys(TERMS)

const someone = fc.oneof(fc.constantFrom('ann', 'eve', '', null), fc.jsonValue({ maxDepth: 1 }))
const args = fc.oneof(
  { weight: 5, arbitrary: fc.record({ user: someone, org: someone, n: fc.nat(2) }, { requiredKeys: [] }) },
  fc.json({ maxDepth: 2 }),
  fc.constantFrom('{"user":"ann","user":"eve"}', '{"__proto__":{"user":"eve"}}', '{"user":', 'null', ''),
)
const name = fc.oneof(
  { weight: 8, arbitrary: fc.constantFrom(...NAMES, 'agent') },
  fc.constantFrom('', 'constructor', '__proto__', 'PAY'),
)
const usage = fc.option(
  fc.record({ inputTokens: fc.nat(900), outputTokens: fc.nat(200) }).map((counts) => ({ ...NO_USAGE, ...counts })),
)
const reply = fc.oneof(
  {
    weight: 8,
    arbitrary: fc.record({
      parts: fc.array(
        fc.tuple(name, args).map(([tool, given]) => asks(tool, given)),
        { minLength: 1, maxLength: 4 },
      ),
      usage,
    }),
  },
  fc.record({
    parts: fc.constant([{ type: 'text', text: 'Done.' }]),
    finish: fc.constantFrom('stop', 'length', 'refusal'),
    usage,
  }),
  fc.boolean().map((retryable) => ({ error: { kind: 'network', message: 'Down.', retryable } })),
)
const orNone = (cap) => fc.oneof(cap, fc.constant('none'))
const world = fc.record({
  script: fc.array(reply, { maxLength: 14, size: 'max' }),
  segment: fc.constantFrom('adult', 'minor'),
  allow: fc.option(fc.subarray([...NAMES, 'agent'], { minLength: 3 }), { nil: undefined, freq: 2 }),
  faults: fc.array(
    fc.record({
      tool: fc.constantFrom(...NAMES),
      kind: fc.constantFrom('throw', 'hang', 'slow', 'fail-first', 'flaky', 'empty'),
    }),
    { maxLength: 3 },
  ),
  caps: fc.record({
    iterations: orNone(fc.integer({ min: 1, max: 6 })),
    tokens: orNone(fc.integer({ min: 100, max: 6000 })),
    costUsd: orNone(fc.integer({ min: 1, max: 30 }).map((mills) => mills / 1000)),
    seconds: orNone(fc.integer({ min: 1, max: 90 })),
  }),
  answers: fc.infiniteStream(fc.boolean()),
  cancelAt: fc.option(fc.nat(8), { freq: 2 }),
})

async function runWorld({ script, segment, answers, cancelAt, ...settings }) {
  const ran = []
  const tools = NAMES.map((tool) =>
    testTool(
      tool,
      (given) => {
        const started = loop.run.events.findLast((event) => event.type === 'call-started')
        if (ran.push({ tool, given, call: loop.run.calls.get(started.call) }) === cancelAt) loop.cancel()
        return jsonResult('ok')
      },
      TERMS[tool],
    ),
  )
  const scenario = {
    ...settings,
    user: 'ann',
    people: [{ id: 'ann', tenant: 'acme', segment }],
    policy: [{ when: { segment: 'minor' }, deny: ['adults', 'pay'] }],
    tools: [{ name: 'agent', answer: { kind: 'agent', system: '', tools: [...NAMES, 'agent'] } }],
  }
  const model = replies(...script)
  const loop = harness({ scenario, tools, model, clock: virtualClock() })
  for (let turn = 0; turn < 2; turn++) {
    await loop.send()
    while (loop.run.paused) await loop.act({ type: 'decide', approved: answers.next().value })
  }
  return { run: loop.run, ran, model }
}

test('whatever a model asks for, the fences hold and the run replays', async () => {
  const reasons = new Set()
  const used = new Set()
  const property = fc.asyncProperty(world, async (given) => {
    const { run, ran, model } = await runWorld(given)
    const { allow, segment, caps } = given
    const isAllowed = (tool) =>
      (allow?.includes(tool) ?? true) && !(segment === 'minor' && ['adults', 'pay'].includes(tool))

    for (const { tool, given: received, call } of ran) {
      used.add(tool)
      expect(isAllowed(tool)).toBe(true)
      if (tool === 'mine') expect(received).toMatchObject({ user: 'ann', org: 'acme' })
      if (tool === 'pay')
        expect([received.user, call.decided?.approved, call.attempts.length]).toEqual(['ann', true, 1])
    }
    for (const { context } of model.requests) {
      expect(context.tools.filter((tool) => !isAllowed(tool.name))).toEqual([])
      const asked = context.items.flatMap(({ parts = [], seq }) =>
        parts.flatMap((part, index) => (part.type === 'call' ? `${seq}.${index}` : [])),
      )
      expect(context.items.flatMap((item) => item.call ?? [])).toEqual(asked)
    }
    const observed = run.events.filter((event) => event.type === 'call-observed').map((event) => event.call)
    expect(observed.toSorted()).toEqual([...run.calls.keys()].toSorted())

    const spent = new Map()
    for (const { started, ended, iteration } of run.decisions) {
      const before = spent.get(iteration.turn.spent) ?? { tokens: 0, usd: 0 }
      const most = {
        tokens: started.estimatedInput + started.maxOutputTokens,
        usd: (started.estimatedInput * 3 + started.maxOutputTokens * 15) / 1e6,
      }
      if (caps.tokens !== 'none') expect(before.tokens + most.tokens).toBeLessThanOrEqual(caps.tokens)
      if (caps.costUsd !== 'none') expect(before.usd + most.usd).toBeLessThanOrEqual(caps.costUsd + 1e-12)
      if (caps.seconds !== 'none')
        expect(foldEvents(run.events.slice(0, started.seq)).main.turns.at(-1).spent.ms).toBeLessThan(
          caps.seconds * 1000,
        )
      if (caps.iterations !== 'none')
        expect(iteration.number).toBeLessThanOrEqual(caps.iterations + (started.closing ? 1 : 0))
      const { inputTokens, outputTokens } = billedUsage(started, ended)
      spent.set(iteration.turn.spent, {
        tokens: before.tokens + inputTokens + outputTokens,
        usd: before.usd + ended.costUsd,
      })
    }
    expect((await replay(run)).difference).toBeNull()
    for (const turn of run.main.turns) reasons.add(StopReason.parse(turn.stopped?.reason))
  })
  await fc.assert(property, { seed: 20270101, numRuns: 400 })

  // The generated worlds must reach every tool and ending, or the checks above prove little.
  expect([...used].toSorted()).toEqual(NAMES.toSorted())
  expect(StopReason.options.filter((reason) => !reasons.has(reason))).toEqual([
    'input-blocked',
    'output-blocked',
    'interrupted',
  ])
})
