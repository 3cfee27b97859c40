import fc from 'fast-check'
import { expect, test } from 'vitest'
import { genAiModel, otlpOf, span } from '../../import/samples.test-support'
import { jsonLines, read } from '../../import/traces.test-support'
import { SAMPLE_KEY } from '../../redaction/secrets'
import { testReceiver } from '../../http/otlp-http.test-support'
import {
  contextsOf,
  contextsSeen,
  countsOf,
  countsSeen,
  modelSaw,
  received,
  requestsOf,
} from './otlp-senders.test-support'
import { decodeOtlp, encodeOtlp, PROTOBUF } from '../../import/spans/otlp-wire'

const batchOf = (logRecords, resource = {}) => ({ resourceLogs: [{ resource, scopeLogs: [{ logRecords }] }] })

/** A sender's spans as one request, and a way to send any of its logs. */
function partsOf(name) {
  const [traces, { body }] = requestsOf(name)
  const logs = body.resourceLogs.flatMap(({ scopeLogs }) => scopeLogs.flatMap(({ logRecords }) => logRecords))
  return { traces, logs, sending: (some) => ({ signal: 'logs', body: batchOf(some, body.resourceLogs[0].resource) }) }
}

const sliced = (logs, size) =>
  Array.from({ length: Math.ceil(logs.length / size) }, (_, index) => logs.slice(index * size, (index + 1) * size))

test.each(['openai-events', 'openai-details', 'adk-events', 'claude-code'])(
  'the logs of %s may come before or after their spans, in any batches, and twice',
  async (name) => {
    const { traces, logs, sending } = partsOf(name)
    const whole = await received([traces, sending(logs)])
    const orders = fc.tuple(fc.integer({ min: 2, max: 7 }), fc.integer({ min: 5, max: 12 })).chain(([size, again]) => {
      const requests = [traces, ...[...sliced(logs, size), ...sliced(logs, again)].map(sending)]
      return fc.shuffledSubarray(requests, { minLength: requests.length })
    })
    const property = fc.asyncProperty(orders, async (requests) => {
      const runs = await received(requests)
      expect([runs.length, countsOf(runs), contextsOf(runs)]).toEqual([1, countsOf(whole), contextsOf(whole)])
    })
    await fc.assert(property, { seed: 5, numRuns: 4, endOnFailure: true })
  },
)

test('a batch that holds its logs twice, or a clock that gives a request’s messages one time, changes nothing', async () => {
  const { traces, logs, sending } = partsOf('openai-events')
  const first = (log) => logs.find(({ spanId }) => spanId === log.spanId)
  const coarse = logs.map((log) => ({ ...log, observedTimeUnixNano: first(log).observedTimeUnixNano }))
  for (const batches of [[[...logs, ...logs]], sliced(coarse, 5).toReversed()])
    expect(contextsOf(await received([...batches.map(sending), traces]))).toEqual(
      contextsSeen(modelSaw('openai-events')),
    )
})

test('a batch of logs that never comes is no edit of the context', async () => {
  const { traces, logs, sending } = partsOf('adk-events')
  const runs = await received([traces, sending(logs.slice(0, -4))])
  expect([runs.map(({ run }) => run.main.epoch), countsOf(runs).modelCalls]).toEqual([[0], 3])
})

test('logs that hold whole calls need no spans, and no tracer', async () => {
  const { logs, sending } = partsOf('openai-details')
  const saw = modelSaw('openai-details')
  for (const given of [logs, logs.map(({ traceId, spanId, ...log }) => log)]) {
    const runs = await received([sending(given), sending(given)])
    expect([countsOf(runs), contextsOf(runs)]).toEqual([countsSeen(saw), contextsSeen(saw)])
  }
})

test.each([
  ['a gateway gives no request id', /"(request_id)"/g],
  ['nothing gives an id', /"(request_id|message\.id)"/g],
])('Claude Code’s logs still join its spans where %s', async (_, ids) => {
  const requests = requestsOf('claude-code')
  const runs = await received(
    requests.map(({ signal, bytes }) => ({ signal, body: String(bytes).replace(ids, '"other"') })),
  )
  const whole = await received(requests)
  expect([countsOf(runs), contextsOf(runs)]).toEqual([countsOf(whole), contextsOf(whole)])
})

test('a call that Claude Code logs outside its span’s trace counts once', async () => {
  const { traces, logs, sending } = partsOf('claude-code')
  const runs = await received([traces, sending(logs.map(({ traceId, spanId, ...log }) => log))])
  const { modelCalls, inputTokens } = countsSeen(modelSaw('claude-code'))
  expect(countsOf(runs)).toMatchObject({ modelCalls, inputTokens })
})

test.each(['openai-events', 'adk-details'])('a file may hold the logs of %s with its spans', async (name) => {
  const { runs } = await read(jsonLines(requestsOf(name).map(({ body }) => body)))
  expect([countsOf(runs), contextsOf(runs)]).toEqual([countsSeen(modelSaw(name)), contextsSeen(modelSaw(name))])
})

const bare = { 'gen_ai.operation.name': 'chat', 'gen_ai.request.model': 'gpt-4o', 'gen_ai.usage.input_tokens': 9 }
const { traceId, startTimeUnixNano } = span('m', '', 1, 2, {})
const event = (name, content, more = {}) => ({
  traceId,
  spanId: 'm',
  timeUnixNano: startTimeUnixNano,
  attributes: [{ key: 'event.name', value: { stringValue: name } }],
  body: { stringValue: JSON.stringify({ content }) },
  ...more,
})

test.each([
  ['the model’s span', 'm'],
  ['the span around it', 'root'],
])('logs under %s join its call, without their secrets', async (_, spanId) => {
  const logs = [
    event('gen_ai.user.message', `Use ${SAMPLE_KEY}`, { spanId }),
    event('gen_ai.choice', 'No.', { spanId }),
  ]
  const runs = await received([
    { signal: 'logs', body: batchOf(logs) },
    { signal: 'traces', body: otlpOf([span('root', '', 0, 3, {}), span('m', 'root', 1, 2, bare)]) },
  ])
  expect(runs.map(({ summary }) => summary)).toMatchObject([{ modelCalls: 1, answer: 'No.' }])
  expect(contextsOf(runs)[0].items).toEqual([['user', 'Use [removed: OpenAI key]']])
})

test('a console exporter’s logs join its spans', async () => {
  const log = (name, content, second) => ({
    body: { content },
    attributes: {},
    event_name: name,
    observed_timestamp: `2026-01-01T00:00:0${second}.000000Z`,
    trace_id: '0xab',
    span_id: '0xcd',
  })
  const call = { name: 'chat', context: { trace_id: '0xab', span_id: '0xcd' }, attributes: bare }
  const { runs } = await read(jsonLines([log('gen_ai.user.message', 'Hi', 1), log('gen_ai.choice', 'Hello', 2), call]))
  expect([runs[0].summary.answer, contextsOf(runs)]).toEqual(['Hello', [{ system: '', items: [['user', 'Hi']] }]])
})

test('other logs are taken and not stored', async () => {
  const { post, runs, engine } = await testReceiver()
  const logs = [event('user.login', 'ada'), { body: { stringValue: 'GET /' } }, event('gen_ai.user.message', null)]
  expect(await (await post(batchOf(logs), {}, 'logs')).json()).toEqual({})
  expect([await runs(), await engine.store.linked([`trace ${traceId}`])]).toEqual([[], []])
})

test('a message that names no trace is rejected, in the encoding that it came in', async () => {
  const { post } = await testReceiver()
  const body = batchOf([event('gen_ai.user.message', 'Hi', { traceId: undefined, spanId: undefined })])
  const partialSuccess = { rejectedLogRecords: '1', errorMessage: expect.stringContaining('no trace id') }
  expect(await (await post(body, {}, 'logs')).json()).toEqual({ partialSuccess })
  const answer = await post(encodeOtlp('LogsRequest', body, PROTOBUF), {}, 'logs')
  expect(decodeOtlp('LogsResponse', new Uint8Array(await answer.arrayBuffer()), PROTOBUF)).toEqual({ partialSuccess })
})

test.each([
  ['no token', batchOf([]), { authorization: '' }, 401, 'OTEL_EXPORTER_OTLP_LOGS_HEADERS'],
  ['a page of another site', batchOf([]), { origin: 'https://example.com' }, 403, 'own pages'],
  ['traces', otlpOf([span('m', '', 0, 1, genAiModel(1))]), {}, 400, 'Only logs'],
  ['a large body', '{}', { 'content-length': '99999999' }, 413, '64 MiB'],
])('%s is refused at /v1/logs', async (_, body, headers, status, words) => {
  const response = await (await testReceiver()).post(body, headers, 'logs')
  expect([response.status, (await response.json()).message]).toEqual([status, expect.stringContaining(words)])
})
