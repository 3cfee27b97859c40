import fc from 'fast-check'
import { expect, test } from 'vitest'
import { SAMPLE_KEY } from '../../redaction/secrets'
import { textOf } from '../../base/content'
import { runOfTraces } from '../assembler/assemble'
import { traceOf } from '../assembler/trace'
import { newShared } from '../build/thread'
import { recordsOfOtlp } from './record-of'
import { genAiModel, genAiSpans, genAiTool, otlpOf, SAMPLES, span } from '../samples.test-support'
import { checked, read } from '../traces.test-support'

const spansOf = async (spans) => (await recordsOfOtlp(otlpOf(spans))).records
const runOfSpans = async (records) => runOfTraces([await traceOf(records[0]?.traceId, records)], newShared('otlp'))
const runOf = async (spans) => checked(await runOfSpans(await spansOf(spans)))
const agent = { 'gen_ai.operation.name': 'invoke_agent' }

test('spans may come late, twice and out of order', async () => {
  const spans = JSON.parse(JSON.stringify(await spansOf(genAiSpans)))
  const { id, revision, run } = await read(otlpOf(genAiSpans))
  expect(run.imported.service).toBe('forecaster')
  const twice = [...spans, ...spans]
  const property = fc.asyncProperty(
    fc.shuffledSubarray(twice, { minLength: twice.length }),
    fc.nat(7),
    async (arrived, count) => {
      expect(await runOfSpans(arrived)).toMatchObject({ id, revision })
      const early = await runOfSpans(arrived.slice(0, count))
      if (early) expect(checked(early).id).toBe(id)
    },
  )
  await fc.assert(property, { seed: 7, numRuns: 40 })
})

test('one trace has one id, whichever system exported it', async () => {
  const files = SAMPLES.filter(([, format]) => ['otlp', 'tempo', 'jaeger', 'spans'].includes(format))
  const ids = await Promise.all(files.map(async ([, , file]) => (await read(file)).id))
  expect(new Set(ids).size).toBe(1)
})

test('spans are fit to store, and a trace with no call is no run', async () => {
  const given = [span('a', '', 0, 1, { ...genAiTool, 'gen_ai.tool.call.result': SAMPLE_KEY }), span('', '', 0, 1, {})]
  const { records, withoutIds } = await recordsOfOtlp(otlpOf(given))
  expect([textOf(records[0].ran.content), withoutIds]).toEqual(['[removed: OpenAI key]', 1])
  expect(await runOfSpans(await spansOf([span('http', '', 0, 1, {})]))).toBeUndefined()
})

test.each([
  ['nested', 'outer'],
  ['side by side', ''],
])('one call that is recorded twice, %s, counts once', async (_, parent) => {
  const outer = span('outer', '', 0, 3, { ...genAiModel(1), 'gen_ai.usage.cache_read.input_tokens': 60 })
  const { summary } = await runOf([outer, span('inner', parent, 1, 2, genAiModel(1))])
  expect(summary).toMatchObject({ modelCalls: 1, usage: { inputTokens: 100, cacheReadTokens: 60 } })
})

test.each([
  ['under the tool', 't'],
  ['beside it', 'root'],
])('an agent that runs %s is that call’s sub-agent', async (_, parent) => {
  const { run } = await runOf([
    ...genAiSpans,
    span('helper', parent, 2.1, 2.9, agent),
    span('h', 'helper', 2.2, 2.8, genAiModel(3)),
  ])
  expect(run.decisions.map(({ iteration }) => iteration.turn.thread.parent?.request.name)).toEqual([
    undefined,
    'weather',
    undefined,
  ])
})

test('an agent that interrupts another with no call between them has its own context', async () => {
  const { run, summary } = await runOf([
    span('root', '', 0, 9, agent),
    ...genAiSpans.slice(1),
    span('side', 'root', 1.5, 5, agent),
    span('s', 'side', 1.6, 5, { ...genAiModel(1), 'gen_ai.usage.input_tokens': 7 }),
  ])
  expect([run.detached.size, run.main.epoch, summary.stopReason]).toEqual([1, 0, 'answered'])
})

test.each([
  [{ 'gen_ai.operation.name': 'chat' }, 'OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT'],
  [
    { 'openinference.span.kind': 'LLM', 'input.value': '__REDACTED__', 'output.value': '__REDACTED__' },
    'OPENINFERENCE_HIDE_INPUTS',
  ],
  [{ 'llm.request.type': 'chat' }, 'TRACELOOP_TRACE_CONTENT'],
  [{ 'ai.operationId': 'ai.generateText.doGenerate' }, 'recordInputs'],
])('spans with no content name the setting that captures it: %o', async (attributes, setting) => {
  const ran = span('t', '', 2, 3, { 'gen_ai.tool.name': 'weather' })
  const { run, summary } = await runOf([span('m', '', 1, 2, { ...attributes, 'gen_ai.request.model': 'gpt-4o' }), ran])
  expect(run.imported.notes.join()).toContain(setting)
  expect(run.imported.unrecorded).toContain('content')
  expect(summary).toMatchObject({
    answer: null,
    costUsd: null,
    toolCalls: [{ requestedArgs: null, outcome: 'ok', observation: null, observationTokens: null }],
  })
})

test('a failed span is a failed attempt or a marked error, and tools alone make no model call', async () => {
  const failed = { status: { code: 'STATUS_CODE_ERROR', message: 'Overloaded' } }
  const { summary } = await runOf([
    span('m0', 'root', 0, 0.5, { ...genAiModel(1), 'gen_ai.output.messages': '' }, failed),
    ...genAiSpans,
  ])
  expect(summary).toMatchObject({ modelCalls: 3, modelRetries: 1, stopReason: 'answered' })
  const alone = await runOf([span('t', '', 0, 1, genAiTool, failed)])
  expect(alone.summary).toMatchObject({ modelCalls: 0, toolCalls: [{ outcome: 'error', errorGuessed: false }] })
})

test('spans that are each other’s parents are refused', async () => {
  await expect(runOf([span('a', 'b', 0, 1, genAiTool), span('b', 'a', 0, 1, {})])).rejects.toThrow(/form a loop/)
})
