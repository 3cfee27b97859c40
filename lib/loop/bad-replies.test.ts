import { setTimeout } from 'node:timers/promises'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { sse } from '../../e2e/support/mock-provider'
import { frameReply } from '../../e2e/support/mock-wires'
import { summaryOf } from '../cost/summary'
import { CHOICES, mocked } from '../models/provider.test-support'
import { mutatedText, fuzzRuns, mutatedValue } from '../base/mutations.test-support'
import { jsonResult } from '../tools/tool'
import { textOf } from '../base/content'
import { observationOf } from '../trace/run'
import { readRunFile, writeRunFile } from '../trace/files/run-file'
import { asks, lastTurn, outcomes, play, replies, stopOf, testTool } from './harness.test-support'

const numRuns = fuzzRuns(20)
const DEEP = '{"a":'.repeat(50_000) + '1' + '}'.repeat(50_000)
const add = testTool('add', async () => jsonResult(2))

/** Retries do not wait, and no timeout runs out. */
const hasty = {
  now: Date.now,
  after(ms, action) {
    if (ms < 10_000) setImmediate(() => action())
    return () => {}
  },
}

function expectSound(run) {
  expect(stopOf(run)).toBeDefined()
  expect(outcomes(run)).not.toContain(undefined)
  const copy = readRunFile(writeRunFile('a', run.events), 'The export').run
  for (const figure of Object.values(summaryOf('a', copy).estimatedUsage))
    expect(figure ?? 0).toSatisfy((count) => count >= 0 && count <= Number.MAX_SAFE_INTEGER)
}

describe.each(Object.entries(CHOICES))('a turn at %s', (_, base) => {
  const turnAt = ({ choice }) => play({ scenario: { model: choice }, tools: [add], keys: ['test-key'], clock: hasty })

  test.for([
    ['nothing', { body: '' }],
    ['bytes', { body: '\0\u0001\uFFFD'.repeat(1000) }],
    ['a web page', { body: '<html>Sign in</html>', headers: { 'content-type': 'text/html' } }],
    ['events that are not JSON', { body: 'data: {oops\n\n' }],
    ['events of another kind', { body: 'data: null\n\ndata: 7\n\ndata: []\n\n' }],
    ['deep JSON', { body: `data: {"usage":${DEEP},"usageMetadata":${DEEP},"error":${DEEP}}\n\n` }],
    ['a deep error', { status: 500, body: `{"error":${DEEP}}` }],
    ['broken compression', { body: 'plain', headers: { 'content-encoding': 'gzip' } }],
    [
      'a dropped connection',
      () => ({ text: 'Half', hold: setTimeout(5).then(() => Promise.reject(new Error('drop'))) }),
    ],
  ])('that is sent %s stops with a model error', async ([, reply]) => {
    const run = await turnAt(await mocked(base, reply))
    expect(lastTurn(run).stopped).toMatchObject({
      reason: 'model-error',
      message: expect.stringMatching(/^.{20,2000}$/s),
    })
    expect(lastTurn(run).stopped.message).not.toMatch(/call stack|Cannot read prop|\[object/)
    expectSound(run)
  })

  test('that is sent damaged streams always ends in a named reason', async () => {
    let seed = 0
    const provider = await mocked(base, (request, index) => {
      const calls = index % 3 ? [{ name: 'add', args: { a: 1 } }] : []
      const events = frameReply(request, { text: 'Adding.', reasoning: 'Hm.', calls }, index).flat()
      const damaged = fc.oneof(
        mutatedText(sse(events)),
        mutatedValue(events).map((changed) => changed.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')),
      )
      return { body: fc.sample(damaged, { seed: seed++, numRuns: 1 })[0] }
    })
    for (let turn = 0; turn < numRuns; turn++) expectSound(await turnAt(provider))
  })
})

test('a reply that never ends is cut off', async () => {
  const { ask } = await mocked(CHOICES.compatible, { body: `: ${'x'.repeat(10_000)}\n\n`.repeat(10_500) })
  expect((await ask()).error.message).toContain('100 MB')
})

test('arguments that are nested too deeply are refused, and the model is told why', async () => {
  const run = await play({ scenario: { caps: { costUsd: 'none' } }, tools: [add], model: replies([asks('add', DEEP)]) })
  expect([stopOf(run), outcomes(run)]).toEqual(['answered', ['refused']])
  expect(textOf(observationOf([...run.calls.values()][0]))).toContain('more than 100 levels deep')
  expectSound(run)
})

test.for(['full', 'head:100', 'window:100', 'pick:a'])('a deep result is only data under %s', async (observations) => {
  const deep = testTool('deep', async () => ({ content: [{ type: 'text', text: DEEP }] }))
  const run = await play({ scenario: { observations }, tools: [deep], model: replies([asks('deep')], 'It is 1,234.') })
  expect([stopOf(run), outcomes(run)]).toEqual(['answered', ['ok']])
  expectSound(run)
})

test('a schema whose references double at each step, or never end, refuses the call', async () => {
  const to = (n) => ({ $ref: `#/$defs/${n}` })
  const doubling = Array.from({ length: 60 }, (_, n) => ({ allOf: [to(n + 1), to(n + 1)] }))
  for (const $defs of [[...doubling, { type: 'object' }], [to(0)]]) {
    const tool = testTool('add', add.run, { parameters: { ...to(0), $defs: Object.fromEntries($defs.entries()) } })
    const run = await play({ tools: [tool], model: replies([asks('add')]) })
    expect([stopOf(run), outcomes(run)]).toEqual(['answered', ['refused']])
  }
})

test('a scripted rule whose pattern runs away is a model error', async () => {
  const run = await play({ scenario: { script: [{ message: '^(a+)+$', rules: [] }] }, message: `${'a'.repeat(80)}!` })
  expect(lastTurn(run).stopped).toMatchObject({ reason: 'model-error', message: expect.stringContaining('after 1 s') })
})
