import { randomBytes } from 'node:crypto'
import { appendFileSync, statSync } from 'node:fs'
import { sampleText } from './text'

const id = (prefix: string, n: number) => prefix + String(n).padStart(24, '0')
const time = (n: number) => new Date(1.79e12 + n * 1000).toISOString()
const args = (n: number) => JSON.stringify({ path: `src/${n}.ts` })
const step = (n: number) => [
  {
    role: 'assistant',
    content: sampleText(n, 200),
    tool_calls: [{ id: id('call_', n), type: 'function', function: { name: 'read', arguments: args(n) } }],
  },
  { role: 'tool', tool_call_id: id('call_', n), content: sampleText(n, 3000) },
]
/** The conversation so far, where each has ten steps. */
const history = (n: number) => [
  { role: 'user', content: sampleText(n - (n % 10), 300) },
  ...Array.from({ length: n % 10 }, (_, index) => step(n - (n % 10) + index)).flat(),
]
const span = (n: number, offset: number, attributes: Record<string, string>) => ({
  traceId: id('abcdef01', Math.floor(n / 10)),
  spanId: `${n}a${offset}`,
  name: 'step',
  startTimeUnixNano: `${1.79e12 + n * 1000 + offset}000000`,
  endTimeUnixNano: `${1.79e12 + n * 1000 + offset + 400}000000`,
  attributes: Object.entries(attributes).map(([key, value]) => ({
    key: `gen_ai.${key}`,
    value: { stringValue: value },
  })),
})
const spans = (n: number) => [
  span(n, 0, {
    'operation.name': 'chat',
    'request.model': 'gpt-4o',
    'usage.input_tokens': '900',
    'input.messages': JSON.stringify(history(n)),
    'output.messages': JSON.stringify([step(n)[0]]),
  }),
  span(n, 500, { 'operation.name': 'execute_tool', 'tool.name': 'read', 'tool.call.result': sampleText(n, 3000) }),
]
const claudeLine = (n: number, type: string, message: object) => ({
  type,
  message,
  sessionId: 's',
  uuid: id('u', n),
  parentUuid: id('u', n - 1),
  timestamp: time(n),
})
const codexLine = (n: number, type: string, payload: object) => ({ timestamp: time(n), type, payload })

interface TraceFile {
  records(n: number): object[]
  /** The records are the members of one JSON value, in place of lines. */
  within?: [string, string]
}

/** A synthetic file of each main format. `records` gives those of step `n`. */
export const FILES: Record<string, TraceFile> = {
  'Claude Code, one session': {
    records: (n: number) => [
      claudeLine(2 * n, 'assistant', {
        id: id('msg_', n),
        role: 'assistant',
        model: 'claude-sonnet-4-5',
        usage: { input_tokens: 900, output_tokens: 50 },
        content: [
          { type: 'text', text: sampleText(n, 200) },
          { type: 'tool_use', id: id('toolu_', n), name: 'read', input: { n } },
        ],
      }),
      claudeLine(2 * n + 1, 'user', {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: id('toolu_', n), content: sampleText(n, 3000) }],
      }),
    ],
  },
  'Codex, one session': {
    records: (n: number) => [
      codexLine(n, 'response_item', {
        type: 'function_call',
        name: 'read',
        call_id: id('call_', n),
        arguments: args(n),
      }),
      codexLine(n, 'event_msg', { type: 'token_count', info: { total_token_usage: { input_tokens: 900 * (n + 1) } } }),
      codexLine(n, 'response_item', {
        type: 'function_call_output',
        call_id: id('call_', n),
        output: sampleText(n, 3000),
      }),
    ],
  },
  'Chat, a transcript a line': { records: (n: number) => [{ model: 'gpt-4o', messages: history(n * 10 + 9) }] },
  'Chat, one JSON transcript': { records: step, within: ['{"model":"gpt-4o","messages":[', ']}'] },
  'Chat, short messages': {
    records: (n: number) => [
      {
        messages: [0, 1, 2, 3, 4, 5].map((k) => ({
          role: k % 2 ? 'assistant' : 'user',
          content: sampleText(n + k, 150),
        })),
      },
    ],
  },
  'Chat, a request log': {
    records: (n: number) => [
      {
        request: { model: 'gpt-4o', messages: history(n) },
        response: { choices: [{ message: step(n)[0] }], usage: { prompt_tokens: 900 } },
      },
    ],
  },
  'OTLP, a batch a line': { records: (n: number) => [{ resourceSpans: [{ scopeSpans: [{ spans: spans(n) }] }] }] },
  'OTLP, one JSON value': { records: spans, within: ['{"resourceSpans":[{"scopeSpans":[{"spans":[', ']}]}]}'] },
}

/** A session of Claude Code that takes a screenshot of about 600 kB at each step. The log holds each twice. */
export const SCREENSHOTS: TraceFile = {
  records(n) {
    const call = id('toolu_', n)
    const data = randomBytes(600_000).toString('base64')
    const usage = { input_tokens: 1000, output_tokens: 50 }
    const asked = [{ type: 'tool_use', id: call, name: 'screenshot', input: {} }]
    const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data } }
    return [
      claudeLine(2 * n, 'assistant', { id: id('msg_', n), role: 'assistant', content: asked, usage }),
      {
        ...claudeLine(2 * n + 1, 'user', {
          role: 'user',
          content: [{ type: 'tool_result', tool_use_id: call, content: [image] }],
        }),
        toolUseResult: { type: 'image', file: { base64: data, type: 'image/png' } },
      },
    ]
  },
}

export function writeTrace(path: string, { records, within }: TraceFile, bytes: number): void {
  appendFileSync(path, within?.[0] ?? '')
  for (let n = 0; statSync(path).size < bytes; n += 50) {
    const batch = Array.from({ length: 50 }, (_, index) => records(n + index)).flat()
    appendFileSync(
      path,
      (within && n > 0 ? ',' : '\n') + batch.map((record) => JSON.stringify(record)).join(within ? ',' : '\n'),
    )
  }
  appendFileSync(path, within?.[1] ?? '')
}
