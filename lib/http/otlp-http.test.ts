import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { genAiSpans, otlpOf } from '../import/samples.test-support'
import { failsOriginCheck } from './origin-check'
import { ACCESS, testReceiver } from './otlp-http.test-support'
import { decodeOtlp, encodeOtlp, JSON_TYPE, MAX_OBJECTS, PROTOBUF } from '../import/spans/otlp-wire'
import { fuzzRuns } from '../base/mutations.test-support'

const folder = join(import.meta.dirname, '../engine/ingest/ingest-fixtures')
const fixture = (name) => gunzipSync(readFileSync(join(folder, name)))
const GZIP = { 'content-encoding': 'gzip' }

async function answerOf(response) {
  const type = response.headers.get('content-type')
  const body = decodeOtlp(response.ok ? 'Response' : 'Status', new Uint8Array(await response.arrayBuffer()), type)
  return { status: response.status, type, ...body }
}

test.each([
  [PROTOBUF, 'crewai.pb.gz', ''],
  [JSON_TYPE, 'vercel.json.gz', '{}'],
])('%s is taken gzipped or not, and answered in kind', async (type, file, success) => {
  const { post, runs } = await testReceiver()
  const headers = { 'content-type': `${type}; charset=utf-8` }
  for (const response of [
    await post(fixture(file), headers),
    await post(gzipSync(fixture(file)), { ...headers, ...GZIP }),
  ])
    expect([response.status, response.headers.get('content-type'), await response.text()]).toEqual([200, type, success])
  expect(await runs()).toHaveLength(1)
})

test('an empty request is a success, and spans with no id are a partial one', async () => {
  const { post, runs } = await testReceiver()
  expect([(await post({})).status, (await post(new Uint8Array())).status]).toEqual([200, 200])
  const partialSuccess = { rejectedSpans: '1', errorMessage: expect.stringContaining('no trace id') }
  expect(await answerOf(await post(otlpOf([...genAiSpans, {}])))).toEqual({
    status: 200,
    type: JSON_TYPE,
    partialSuccess,
  })
  expect(await answerOf(await post(encodeOtlp('Request', otlpOf([{}]), PROTOBUF)))).toMatchObject({ partialSuccess })
  expect(await runs()).toHaveLength(1)
})

test('a string that is not UTF-8 does not cost the batch', async () => {
  const { post, runs } = await testReceiver()
  const body = fixture('crewai.pb.gz')
  body[body.indexOf('Oslo')] = 0xc3
  expect((await post(body)).status).toBe(200)
  expect(await runs()).toHaveLength(1)
})

const nested = (depth) => `{"resourceSpans":${'['.repeat(depth)}${']'.repeat(depth)}}`

test.each([
  ['no token', () => [{}, { authorization: '' }], 401, 'ingest token'],
  ['a page of another site', () => [{}, { origin: 'https://example.com' }], 403, 'own pages'],
  ['another type', () => [{}, { 'content-type': 'text/plain' }], 415, 'Content-Type'],
  ['another compression', () => [{}, { 'content-encoding': 'zstd' }], 415, 'gzip'],
  ['half a body', () => [fixture('crewai.pb.gz').subarray(0, 999)], 400, 'not OTLP'],
  ['half a gzip', () => [gzipSync(fixture('crewai.pb.gz')).subarray(0, 999), GZIP], 400, 'not whole gzip'],
  ['JSON sent as protobuf', () => [fixture('vercel.json.gz')], 400, 'not OTLP'],
  ['a list', () => ['[]'], 400, 'not OTLP'],
  ['logs', () => [{ resourceLogs: [] }], 400, 'Only traces'],
  ['deep nesting', () => [nested(100_000)], 400, 'nested'],
  ['a large body', () => [Buffer.alloc(65 * 2 ** 20)], 413, '64 MiB'],
  ['a gzip bomb', () => [Buffer.concat(Array(4000).fill(gzipSync(Buffer.alloc(1e6)))), GZIP], 413, '64 MiB'],
  ['countless messages', () => [Buffer.alloc(MAX_OBJECTS * 2, '\n\0')], 413, 'objects'],
  ['countless objects', () => [`{"resourceSpans":[${'{},'.repeat(MAX_OBJECTS)}{}]}`], 413, 'objects'],
])('%s is refused with a Status', async (_, make, status, words) => {
  const { post, runs } = await testReceiver()
  const answer = await answerOf(await post(...make()))
  expect(answer).toMatchObject({ status, code: expect.any(Number), message: expect.stringContaining(words) })
  expect(await runs()).toEqual([])
})

test('the access token works too', async () => {
  expect((await (await testReceiver()).post({}, { authorization: `Bearer ${ACCESS}` })).status).toBe(200)
})

test('a container’s names for this machine reach the traces, and nothing else', () => {
  for (const host of ['host.docker.internal:4747', 'host.containers.internal', 'turnscope:4747', '172.17.0.1:4747']) {
    expect(failsOriginCheck({ host }, '/v1/traces')).toBe(false)
    expect(failsOriginCheck({ host }, '/api/runs')).toBe(true)
    expect(failsOriginCheck({ host, origin: `http://${host}` }, '/v1/traces')).toBe(true)
  }
  expect(failsOriginCheck({ host: 'host.docker.internal:4747' }, '/v1/logs')).toBe(false)
  for (const host of ['example.com', 'host.docker.internal.example.com', ''])
    expect(failsOriginCheck({ host }, '/v1/traces')).toBe(true)
})

const MUTATIONS = {
  set: (bytes, at, value) => Buffer.from(bytes).fill(value, at, at + 1),
  flip: (bytes, at, value) => Buffer.from(bytes).fill(bytes[at] ^ (1 << (value % 8)), at, at + 1),
  insert: (bytes, at, value) =>
    Buffer.concat([bytes.subarray(0, at), Buffer.alloc(1 + (value % 11), value), bytes.subarray(at)]),
  drop: (bytes, at, value) => Buffer.concat([bytes.subarray(0, at), bytes.subarray(at + value)]),
  repeat: (bytes, at, value) => Buffer.concat([bytes.subarray(0, at + value), bytes.subarray(at)]),
}
const place = fc.noBias(fc.nat())
const numRuns = fuzzRuns(150)

async function fuzz(cases, mutate) {
  const { engine, post, runs } = await testReceiver()
  const statuses = new Set()
  const property = fc.asyncProperty(cases, async (each) => {
    const { status } = await answerOf(await post(...mutate(each)))
    statuses.add(status)
    expect([200, 400]).toContain(status)
    await engine.store.deleteRuns((await runs()).map(({ id }) => id))
  })
  await fc.assert(property, { seed: 4318, numRuns })
  return statuses
}

test('mutated bytes give runs that open, or a 400', { timeout: numRuns * 1000 }, async () => {
  const bodies = readdirSync(folder)
    .filter((name) => name.endsWith('.gz'))
    .map((name) => [fixture(name), name.includes('.pb') ? PROTOBUF : JSON_TYPE])
  const edit = fc.tuple(fc.constantFrom(...Object.keys(MUTATIONS)), place, fc.nat(255))
  const statuses = await fuzz(fc.tuple(place, fc.array(edit, { minLength: 1, maxLength: 3 })), ([which, edits]) => {
    const [body, type] = bodies[which % bodies.length]
    const mutated = edits.reduce((bytes, [kind, at, value]) => MUTATIONS[kind](bytes, at % bytes.length, value), body)
    return [mutated, { 'content-type': type }]
  })
  expect(statuses).toEqual(new Set([200, 400]))
})

test('so do values of the wrong kind anywhere in a request', { timeout: numRuns * 1000 }, async () => {
  const odd = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(-1, 1e308, '1e999', '\0', '\ud83d', '__proto__', '{"a":', '[[]]'),
  )
  const slotsOf = (node) =>
    node && typeof node === 'object' ? Object.keys(node).flatMap((key) => [[node, key], ...slotsOf(node[key])]) : []
  const statuses = await fuzz(fc.array(fc.tuple(place, odd), { minLength: 1, size: 'medium' }), (edits) => {
    const body = JSON.parse(String(fixture('vercel.json.gz')))
    const slots = slotsOf(body)
    for (const [at, value] of edits) {
      const [owner, key] = slots[at % slots.length]
      owner[key] = value
    }
    return [body]
  })
  expect(statuses).toContain(200)
})
