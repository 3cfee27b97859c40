// Times readTrace on a large synthetic file of each main format: node scripts/measure-import.js [MEGABYTES] [FORMAT…]
import { buildSync } from 'esbuild'
import { execFileSync } from 'node:child_process'
import { appendFileSync, createReadStream, mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'

const prose = ['package-lock.json', 'docs/costs.md', 'docs/tools.md', 'lib/trace/fold.ts']
  .map((path) => readFileSync(path, 'utf8').slice(0, 30_000))
  .join('')
const text = (n, size) => `${n} ${prose.slice((n * 7919) % (prose.length - size)).slice(0, size)}`
const id = (prefix, n) => prefix + String(n).padStart(24, '0')
const time = (n) => new Date(1.79e12 + n * 1000).toISOString()
const args = (n) => JSON.stringify({ path: `src/${n}.ts` })
const step = (n) => [
  {
    role: 'assistant',
    content: text(n, 200),
    tool_calls: [{ id: id('call_', n), type: 'function', function: { name: 'read', arguments: args(n) } }],
  },
  { role: 'tool', tool_call_id: id('call_', n), content: text(n, 3000) },
]
/** The conversation so far, where each has ten steps. */
const history = (n) => [
  { role: 'user', content: text(n - (n % 10), 300) },
  ...Array.from({ length: n % 10 }, (_, index) => step(n - (n % 10) + index)).flat(),
]
const span = (n, offset, attributes) => ({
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
const spans = (n) => [
  span(n, 0, {
    'operation.name': 'chat',
    'request.model': 'gpt-4o',
    'usage.input_tokens': '900',
    'input.messages': JSON.stringify(history(n)),
    'output.messages': JSON.stringify([step(n)[0]]),
  }),
  span(n, 500, { 'operation.name': 'execute_tool', 'tool.name': 'read', 'tool.call.result': text(n, 3000) }),
]
const claudeLine = (n, type, message) => ({
  type,
  message,
  sessionId: 's',
  uuid: id('u', n),
  parentUuid: id('u', n - 1),
  timestamp: time(n),
})
const codexLine = (n, type, payload) => ({ timestamp: time(n), type, payload })

/** Each gives the records of step `n`. With `within`, they are the members of one JSON value in place of lines. */
const FILES = {
  'Claude Code, one session': {
    records: (n) => [
      claudeLine(2 * n, 'assistant', {
        id: id('msg_', n),
        role: 'assistant',
        model: 'claude-sonnet-4-5',
        usage: { input_tokens: 900, output_tokens: 50 },
        content: [
          { type: 'text', text: text(n, 200) },
          { type: 'tool_use', id: id('toolu_', n), name: 'read', input: { n } },
        ],
      }),
      claudeLine(2 * n + 1, 'user', {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: id('toolu_', n), content: text(n, 3000) }],
      }),
    ],
  },
  'Codex, one session': {
    records: (n) => [
      codexLine(n, 'response_item', {
        type: 'function_call',
        name: 'read',
        call_id: id('call_', n),
        arguments: args(n),
      }),
      codexLine(n, 'event_msg', { type: 'token_count', info: { total_token_usage: { input_tokens: 900 * (n + 1) } } }),
      codexLine(n, 'response_item', { type: 'function_call_output', call_id: id('call_', n), output: text(n, 3000) }),
    ],
  },
  'Chat, a transcript a line': { records: (n) => [{ model: 'gpt-4o', messages: history(n * 10 + 9) }] },
  'Chat, one JSON transcript': { records: step, within: ['{"model":"gpt-4o","messages":[', ']}'] },
  'Chat, short messages': {
    records: (n) => [
      { messages: [0, 1, 2, 3, 4, 5].map((k) => ({ role: k % 2 ? 'assistant' : 'user', content: text(n + k, 150) })) },
    ],
  },
  'Chat, a request log': {
    records: (n) => [
      {
        request: { model: 'gpt-4o', messages: history(n) },
        response: { choices: [{ message: step(n)[0] }], usage: { prompt_tokens: 900 } },
      },
    ],
  },
  'OTLP, a batch a line': { records: (n) => [{ resourceSpans: [{ scopeSpans: [{ spans: spans(n) }] }] }] },
  'OTLP, one JSON value': { records: spans, within: ['{"resourceSpans":[{"scopeSpans":[{"spans":[', ']}]}]}'] },
}

function write(path, { records, within }, bytes) {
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

async function measure(bundle, path) {
  const { readTrace } = createRequire(import.meta.url)(bundle)
  const delay = monitorEventLoopDelay({ resolution: 1 })
  delay.enable()
  let runs = 0
  const [start, cpu] = [performance.now(), process.cpuUsage()]
  await readTrace(createReadStream(path), { onRun: () => void runs++ })
  const speed = statSync(path).size / 1e3 / (performance.now() - start)
  const { user, system } = process.cpuUsage(cpu)
  const memory = process.resourceUsage().maxRSS / 1e3
  console.log(
    `${runs} runs, ${speed.toFixed(0)} MB/s (${(statSync(path).size / (user + system)).toFixed(0)} by processor time), ${memory.toFixed(0)} MB at most, longest pause ${(delay.max / 1e6).toFixed(0)} ms`,
  )
}

const [first = '200', ...rest] = process.argv.slice(2)
if (first === '--measure') await measure(...rest)
else {
  const folder = mkdtempSync(join(tmpdir(), 'turnscope-import-'))
  const [bundle, path] = [join(folder, 'read-trace.cjs'), join(folder, 'trace')]
  try {
    buildSync({ entryPoints: ['lib/import/read-trace.ts'], bundle: true, platform: 'node', outfile: bundle })
    for (const [name, file] of Object.entries(FILES)) {
      if (rest.length > 0 && !rest.some((word) => name.includes(word))) continue
      write(path, file, Number(first) * 1e6)
      // A process each, so that one's memory is not counted in the next's.
      const said = execFileSync(process.execPath, [...process.execArgv, process.argv[1], '--measure', bundle, path])
      process.stdout.write(`${name}: ${said}`)
      rmSync(path)
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
}
