import fc from 'fast-check'
import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { InputError } from '../base/input-error'
import { dice, fuzzRuns, mutate } from '../base/mutations.test-support'
import { SAMPLE_KEY } from '../redaction/secrets'
import { textOf } from '../base/content'
import { contextOf } from '../trace/context'
import { statusOf } from '../trace/run'
import { readTrace } from './read-trace'
import { ANSWER, blocks, chat, claudeLines, QUESTION, RESULT, SAMPLES } from './samples.test-support'
import { bytesOf, checked, jsonLines, read } from './traces.test-support'
import { AGENT_FILES, SAMPLE_FILES } from './agent-files.test-support'

const session = jsonLines(claudeLines(blocks))

describe.each(SAMPLES)('%s', (_, format, file, lacks) => {
  test('gives the same run', async () => {
    const { summary, run, runs, notes, id } = await read(file)
    expect([run.source, runs.length, notes, statusOf(run)]).toEqual([format, 1, [], 'stopped'])
    expect(id).toMatch(/^\w+$/)
    expect(summary).toMatchObject({
      stopReason: 'answered',
      answer: ANSWER,
      modelCalls: 2,
      toolCalls: [
        {
          name: 'weather',
          requestedArgs: { city: 'Oslo' },
          outcome: 'ok',
          observation: expect.stringContaining(RESULT),
        },
      ],
      usage: lacks ? null : { inputTokens: 200, outputTokens: 20 },
    })
    expect(summary.toolCalls[0].billedTokens).toBeGreaterThan(0)
    const { items } = contextOf(run.decisions[1])
    expect(items.map(({ kind }) => kind)).toEqual(['user', 'model', 'observation'])
    expect(textOf(items[0].content)).toBe(QUESTION)
    expect(run.events.filter(({ type }) => /checked|guarded/.test(type))).toEqual([])
  })

  test('has another revision once a result is edited, even to one of the same size', async () => {
    const edited = bytesOf(file).toString().replaceAll(RESULT, RESULT.replace(/\d/, '9'))
    expect((await read(edited)).revision).not.toBe((await read(file)).revision)
  })

  test('loses its keys, and says so', async () => {
    const secrets = [SAMPLE_KEY, 'given-to-us']
    const text = bytesOf(file).toString().replaceAll('Oslo', `Oslo ${secrets[0]}`).replaceAll(RESULT, secrets[1])
    const { events } = await read(text, { keys: [secrets[1]] })
    for (const secret of secrets) expect(JSON.stringify(events)).not.toContain(secret)
    expect(new Set(events.flatMap(({ removed = [] }) => removed))).toEqual(new Set(['OpenAI key', 'configured key']))
  })
})

test.each([
  ['gzipped', (text) => gzipSync(text)],
  ['with a byte-order mark', (text) => `\ufeff${text}`],
  ['with CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['with blank lines', (text) => `\n \n${text.replaceAll('\n', '\n\n')}`],
])('a file reads the same %s', async (_, change) => {
  for (const text of [session, JSON.stringify(chat, null, 2)])
    expect((await read(change(text))).revision).toBe((await read(text)).revision)
})

test('counts that are written as text are read', async () => {
  const quoted = session.replace(/(_tokens":)(\d+)/g, '$1"$2"')
  expect((await read(quoted)).summary.usage).toEqual((await read(session)).summary.usage)
})

test('an answer from a search that the provider ran is one text, and its estimate is said to be low', async () => {
  const content = [
    { type: 'server_tool_use', id: 's1', name: 'web_search', input: { query: 'Oslo' } },
    { type: 'text', text: 'It is ' },
    { type: 'text', text: 'raining', citations: [{ url: 'https://example.com' }] },
    { type: 'text', text: '.' },
  ]
  const { summary, run } = await read([
    { role: 'user', content: QUESTION },
    { role: 'assistant', content },
  ])
  expect([summary.answer, run.imported.notes]).toEqual(['It is raining.', [expect.stringContaining('too low')]])
})

test('a stream may be cut anywhere, and reports its progress', async () => {
  const bytes = gzipSync(session.replace('Oslo', 'Tromsø'))
  async function* stream() {
    for (const byte of bytes) yield Uint8Array.of(byte)
  }
  const [seen, runs] = [[], []]
  await readTrace(stream(), { onProgress: (progress) => seen.push(progress), onRun: (run) => void runs.push(run) })
  expect(runs.map(({ revision }) => revision)).toEqual([(await read(bytes)).revision])
  expect(seen.at(-1)).toEqual({ bytes: bytes.length, runs: 1 })
})

test('a file that is still being written gives what is whole, under the id it will keep', async () => {
  const [part, whole] = [await read(session.slice(0, -20)), await read(session)]
  expect(part.notes).toEqual([expect.stringContaining('The last line (4) is incomplete')])
  expect(part.summary).toMatchObject({ modelCalls: 1, stopReason: null, answer: null })
  expect(part.id).toBe(whole.id)
  expect(part.revision).not.toBe(whole.revision)
})

test('a broken line is named, and the lines around it are read', async () => {
  const lines = session.split('\n')
  const { notes, summary } = await read(['ine": 1}', ...lines.toSpliced(2, 0, '{"type": "us')].join('\n'))
  expect(notes).toEqual(['Left unread: 2 lines that are not JSON (1; 4).'])
  expect(summary.modelCalls).toBe(2)
})

test('a transcript keeps its id from its first tool call on, and names the ids it had before', async () => {
  const [short, called, whole] = await Promise.all([2, 3, 5].map((count) => read(chat.slice(0, count))))
  expect(called.id).toBe(whole.id)
  expect(whole.formerIds).toEqual([short.id])
})

test('conversations that open alike get different ids', async () => {
  const greeting = (last) => ({
    messages: [
      ['user', 'Hi'],
      ['assistant', 'Hello!'],
      ['user', last],
    ].map(([role, content]) => ({ role, content })),
  })
  expect((await read(greeting('A'))).id).not.toBe((await read(greeting('B'))).id)
  const { runs } = await read(jsonLines([greeting('A'), greeting('A')]))
  expect(runs[0].id).not.toBe(runs[1].id)
})

const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth)
test.each([
  ['nothing', '', /x\.json: it is empty/],
  ['other JSON', { name: 'turnscope' }, /not in a known trace format\. Tried: .*Langfuse.*Claude Code.*OpenAI Chat\.$/],
  ['prose', 'Dear reader,\nthis is no trace.', /not whole JSON.*Tried: /],
  ['half a JSON value', JSON.stringify({ messages: chat }, null, 1).slice(0, -40), /cut off or not valid/],
  ['UTF-16', Buffer.from(`\ufeff${session}`, 'utf16le'), /not UTF-8/],
  ['damaged gzip', Buffer.from(gzipSync(session)).fill(7, 30, 60), /gzip data is damaged/],
  ['a gzip bomb', Buffer.concat(Array(100).fill(gzipSync(Buffer.alloc(1e7, ' ')))), /unpacks to over 600 times/],
  ['deep nesting', nested(1e6), /nested more than 200/],
  [
    'deep arguments',
    [{ role: 'assistant', function_call: { name: 'a', arguments: nested(9000) } }],
    /nested more than 200/,
  ],
  ['spans of no agent', { resourceSpans: [] }, /reads as OTLP, but holds no/],
])('%s is refused, saying why', async (_, file, why) => {
  await expect(read(file, { name: 'x.json' })).rejects.toSatisfy(
    (error) => error instanceof InputError && why.test(error.message),
  )
})

test('a file over the limit is refused unread, and reading can be called off', async () => {
  await expect(read(session, { signal: AbortSignal.abort() })).rejects.toThrow(/aborted/)
  await expect(readTrace((async function* () {})(), { size: 4.1e9 })).rejects.toThrow(/more than 300 MB/)
})

const FILES = [...SAMPLE_FILES, ...Object.values(AGENT_FILES).flat()]

test(
  'a damaged file gives a clear error or a valid run',
  async () => {
    const property = fc.asyncProperty(fc.constantFrom(...FILES), dice, async ({ records }, next) => {
      for (let count = next(4); count >= 0; count--) records = [mutate(records, next)].flat()
      const bytes = bytesOf(jsonLines(records))
      if (next(8) === 0) bytes[next(bytes.length || 1)] = next(256)
      const trace = await readTrace(next(8) === 0 ? bytes.subarray(0, next(bytes.length || 1)) : bytes).catch(
        (error) => {
          expect(error).toBeInstanceOf(InputError)
        },
      )
      for (const { summary } of trace?.runs.map(checked) ?? [])
        expect(
          [summary.costUsd, ...Object.values(summary.estimatedUsage)].every((count) => count === null || count >= 0),
        ).toBe(true)
    })
    await fc.assert(property, { seed: 7, numRuns: fuzzRuns(1000), endOnFailure: true })
  },
  fuzzRuns(60_000),
)
