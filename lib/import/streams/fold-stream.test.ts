import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { textOf } from '../../base/content'
import { callsOf } from '../conversation'
import { isResponse, readResponse } from '../messages/exchange'
import { parsed } from '../json'
import { jsonLines, read } from '../traces.test-support'
import { CUT_OFF, foldStream } from './fold-stream'

const delta = (fields, finish_reason = null) => ({ id: 'r1', choices: [{ index: 0, delta: fields, finish_reason }] })
const block = (index, content_block, deltas) => [
  { type: 'content_block_start', index, content_block },
  ...deltas.map((each) => ({ type: 'content_block_delta', index, delta: each })),
  { type: 'content_block_stop', index },
]
const item = (output_index, added, kind, pieces) => [
  { type: 'response.output_item.added', output_index, item: added },
  ...pieces.map((piece) => ({ type: `response.${kind}.delta`, output_index, delta: piece })),
]
const candidate = (part) => ({ responseId: 'r1', candidates: [{ content: { role: 'model', parts: [part] } }] })

/** Made-up streams of one reply of 10 tokens in and 5 out. Each text is given as its pieces. */
const STREAMS = {
  chat: ({ thought, text, calls }) => [
    ...thought.map((reasoning_content) => delta({ reasoning_content })),
    ...text.map((content) => delta({ content })),
    ...calls.flatMap((args, index) => [
      delta({ tool_calls: [{ index, id: `c${index}`, function: { name: 'f', arguments: '' } }] }),
      ...args.map((piece) => delta({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
    { ...delta({}, 'stop'), usage: { prompt_tokens: 10, completion_tokens: 5 } },
  ],
  anthropic: ({ thought, text, calls }) => [
    { type: 'message_start', message: { id: 'r1', content: [], usage: { input_tokens: 10, output_tokens: 1 } } },
    ...block(
      0,
      { type: 'thinking', thinking: '' },
      thought.map((thinking) => ({ thinking })),
    ),
    ...block(
      1,
      { type: 'text', text: '' },
      text.map((piece) => ({ text: piece })),
    ),
    ...calls.flatMap((args, index) =>
      block(
        index + 2,
        { type: 'tool_use', id: `c${index}`, name: 'f', input: {} },
        args.map((partial_json) => ({ partial_json })),
      ),
    ),
    { type: 'message_delta', delta: { stop_reason: 'end_turn' }, usage: { input_tokens: null, output_tokens: 5 } },
  ],
  responses: ({ thought, text, calls }) => [
    { type: 'response.created', response: { id: 'r1', output: [] } },
    ...item(0, { type: 'reasoning', summary: [] }, 'reasoning_summary_text', thought),
    ...item(1, { type: 'message', role: 'assistant', content: [] }, 'output_text', text),
    ...calls.flatMap((args, index) =>
      item(index + 2, { type: 'function_call', call_id: `c${index}`, name: 'f' }, 'function_call_arguments', args),
    ),
    { type: 'response.completed', response: { output: [], usage: { input_tokens: 10, output_tokens: 5 } } },
  ],
  gemini: ({ thought, text, calls }) => [
    ...thought.map((piece) => candidate({ text: piece, thought: true })),
    ...text.map((piece) => candidate({ text: piece })),
    ...calls.map((args, index) =>
      candidate({ functionCall: { id: `c${index}`, name: 'f', args: JSON.parse(args.join('')) } }),
    ),
    { candidates: [{ finishReason: 'STOP' }], usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5 } },
  ],
}

const events = (chunks, end = '\n\n') => chunks.map((chunk) => `data: ${JSON.stringify(chunk)}${end}`).join('')
const FORMS = [
  (chunks) => chunks,
  events,
  (chunks) => `\uFEFF: waiting\r\n\r\n${events(chunks, '\r\n\r\n').trimEnd()}`,
  (chunks) => events(chunks, '\n'),
  (chunks) => events(chunks).split('\n'),
  (chunks) => events(chunks).match(/[^]{1,7}/g),
  (chunks) => chunks.map((chunk) => JSON.stringify(chunk)),
  (chunks) => chunks.map((chunk) => ({ event: 'message', data: JSON.stringify(chunk) })),
  (chunks) => JSON.stringify(chunks, null, 2),
  jsonLines,
]

const inPieces = (texts) =>
  fc.tuple(texts, fc.array(fc.nat(40))).map(([text, cuts]: any) => {
    const places = [0, ...cuts.toSorted((a, b) => a - b), Infinity]
    return places.slice(1).map((end, index) => text.slice(places[index], end))
  })
const words = fc.string({ unit: 'grapheme', minLength: 1 })
const replies = fc.record({
  thought: inPieces(words),
  text: inPieces(words),
  calls: fc.array(inPieces(words.map((query) => JSON.stringify({ query }))), { maxLength: 3 }),
})
const SAID = { thought: ['Hm', 'm'], text: ['One ', 'moment'], calls: [['{"a"', ':1}']] }
const SOURCES = { chat: 'openai-chat', responses: 'openai-responses', anthropic: 'anthropic', gemini: 'gemini' }

describe.each(Object.entries(STREAMS))('a stream of %s', (wire, streamOf) => {
  test('folds to the same reply, however it is split and kept', () => {
    const property = fc.property(replies, fc.constantFrom(...FORMS), (said: any, form) => {
      const stream = form(streamOf(said))
      const { reply } = readResponse(stream)
      expect([foldStream(stream).wire, reply.id, reply.error]).toEqual([wire, 'r1', undefined])
      expect(reply.usage).toMatchObject({ inputTokens: 10, outputTokens: 5 })
      expect(reply.parts).toEqual([
        { type: 'reasoning', text: said.thought.join('') },
        { type: 'text', text: said.text.join('') },
        ...said.calls.map((args, index) => ({ type: 'call', id: `c${index}`, name: 'f', rawArgs: args.join('') })),
      ])
    })
    fc.assert(property, { seed: 1, numRuns: 150 })
  })

  test.each([events, jsonLines, JSON.stringify])(
    'fails with an unknown output wherever it is cut (%#)',
    (form: any) => {
      const text = form(streamOf(SAID))
      for (let end = 150; end < text.length - 3; end += 5) {
        const { reply } = readResponse(text.slice(0, end))
        expect([reply.error, reply.usage?.outputTokens ?? null]).toEqual([CUT_OFF, null])
        expect('One moment'.startsWith(textOf(reply.parts))).toBe(true)
      }
    },
  )

  test('is one call when its chunks are the lines of a file', async () => {
    const { format, summary } = await read(jsonLines(streamOf(SAID).map((chunk) => ({ responseId: 'r1', ...chunk }))))
    expect([format, summary.modelCalls, summary.usage.outputTokens]).toEqual([SOURCES[wire], 1, 5])
  })

  test('keeps what was said before an error', () => {
    const chunks = [...streamOf(SAID).slice(0, -1), { type: 'error', error: { message: 'Overloaded' } }]
    const { reply } = readResponse(events(chunks))
    expect([reply.error, textOf(reply.parts)]).toEqual(['Overloaded', 'One moment'])
  })

  test.each([FORMS[0], events])('is read from a request log (%#)', async (form) => {
    const request =
      wire === 'gemini'
        ? { contents: 'Hi' }
        : { [wire === 'responses' ? 'input' : 'messages']: [{ role: 'user', content: 'Hi' }] }
    const { format, notes, summary } = await read(jsonLines([{ request, response: form(streamOf(SAID)) }]))
    expect([format, notes, summary.toolCalls.length]).toEqual([SOURCES[wire], [], 1])
    expect(summary.usage).toMatchObject({ inputTokens: 10, outputTokens: 5 })
  })
})

test('calls that share an index, or have none, stay apart', () => {
  for (const index of [0, undefined]) {
    const chunks = ['a', 'b'].flatMap((id) => [
      delta({ tool_calls: [{ index, id, function: { name: 'f', arguments: '{"x":' } }] }),
      delta({ tool_calls: [{ index, id: '', function: { name: '', arguments: `"${id}"}` } }] }),
    ])
    const { reply } = readResponse(`${events(chunks)}data: [DONE]`)
    expect([reply.error, ...callsOf(reply).map(({ rawArgs }) => rawArgs)]).toEqual([
      undefined,
      '{"x":"a"}',
      '{"x":"b"}',
    ])
  }
})

test('thinking that comes as parts is kept apart from the text after it', () => {
  const thinking = (text) => delta({ content: [{ type: 'thinking', thinking: [{ type: 'text', text }] }] })
  const { reply } = readResponse([
    thinking('H'),
    thinking('m'),
    delta({ content: 'Ye' }),
    delta({ content: 's' }, 'stop'),
  ])
  expect(reply.parts).toEqual([
    { type: 'reasoning', text: 'Hm' },
    { type: 'text', text: 'Yes' },
  ])
})

test('a stream that holds only an error gives it, and other values are no stream', () => {
  expect(readResponse('event: error\ndata: {"error":{"message":"No credit"}}\n\n').reply.error).toBe('No credit')
  for (const value of ['data: none', '[1, 2', 'Hello', [], [{ role: 'user', content: 'Hi' }]])
    expect(isResponse(value)).toBe(false)
})

const folder = process.env.TURNSCOPE_CORPUS && join(process.env.TURNSCOPE_CORPUS, 'wire')
const recordings = folder
  ? readdirSync(folder, { recursive: true, encoding: 'utf8' }).filter((name) => /stream.*json$/.test(name))
  : ['none']

test.skipIf(!folder).each(recordings)('the recording %s', (name) => {
  const { exchanges, expect: readings } = JSON.parse(readFileSync(join(folder, name), 'utf8'))
  for (const [index, { body }] of exchanges.entries()) {
    const [{ reply }, wanted] = [readResponse(body), readings[index]]
    const counts = ['inputTokens', 'outputTokens', 'cacheReadTokens', 'cacheWriteTokens', 'reasoningTokens']
    expect(counts.map((key) => reply.usage?.[key] ?? 0)).toEqual(counts.map((key) => wanted[key] ?? 0))
    expect(
      callsOf(reply).map(({ name: tool, rawArgs }) => [
        tool,
        rawArgs === 'null' ? {} : (parsed(rawArgs || '{}') ?? rawArgs),
      ]),
    ).toEqual(wanted.toolCalls.map((call) => [call.name, call.args ?? call.rawArgs]))
    expect(reply.error).toBe(wanted.error)
    if (wanted.refusal) expect(reply.finish).toBe('refusal')
    else expect(textOf(reply.parts).trim() !== '').toBe(wanted.text)
  }
})
