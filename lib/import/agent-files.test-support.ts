import { readFileSync } from 'node:fs'
import { ANSWER, QUESTION, RESULT, SAMPLES, time } from './samples.test-support'
import { CLAUDE_FILES, CODEX_FILES } from './sessions/sessions.test-support'

const recordsIn = (file) =>
  typeof file === 'string'
    ? file
        .trim()
        .split(/(?<=\})\n(?=\{)/)
        .map((line) => JSON.parse(line))
    : [file]
const caseFile = (name) =>
  JSON.parse(readFileSync(new URL(`../engine/imports/trace-cases/${name}`, import.meta.url), 'utf8'))
const text = (words) => [{ type: 'text', text: words }]

const usage = { input: 10, output: 5, cacheRead: 60, cacheWrite: 30, cost: { total: 0.25 } }
const piReply = (content, stopReason) => ({
  message: { role: 'assistant', model: 'gpt-4o', usage, stopReason, content },
})
const pi = [
  { message: { role: 'system', content: '', sections: { one: 'Be brief.' }, toolsAdded: [{ name: 'weather' }] } },
  { message: { role: 'user', content: QUESTION } },
  piReply([{ type: 'toolCall', id: 'c1', name: 'weather', arguments: { city: 'Oslo' } }], 'toolUse'),
  { message: { role: 'toolResult', toolCallId: 'c1', toolName: 'weather', content: text(RESULT) } },
  piReply(text(ANSWER), 'stop'),
  { type: 'compaction', summary: 'It rains.', firstKeptEntryId: '5', usage },
  { type: 'context_edit', targetId: '5', replacement: { content: 'Rain.' } },
  { message: { role: 'user', content: 'And Rome?' } },
  piReply(text('Sun.'), 'stop'),
  { message: { role: 'user', content: 'And Bern?' }, parentId: '5' },
  piReply(text('Sn'), 'aborted'),
].map((line, n) => ({ type: 'message', id: `${n + 1}`, parentId: n ? `${n}` : null, timestamp: time(n), ...line }))

const roo = [
  `<task>\n${QUESTION}\n</task>`,
  '<thinking>Look.</thinking>\n<read_file>\n<path>oslo.txt</path>\n</read_file>',
  `[read_file for 'oslo.txt'] Result:\n${RESULT}`,
  `<attempt_completion>\n<result>${ANSWER}</result>\n</attempt_completion>`,
].map((words, n) => ({
  role: n % 2 ? 'assistant' : 'user',
  content: [...text(words), ...(n % 2 ? [] : text('<environment_details>\n12:00\n</environment_details>'))],
  ts: Date.parse(time(n)),
}))
const rooRequests = [0, 2].map((n) => ({
  ts: Date.parse(time(n)) + 1,
  type: 'say',
  say: 'api_req_started',
  text: JSON.stringify({ apiProtocol: 'openai', tokensIn: 100, tokensOut: 10, cacheReads: 60, cost: 0.25 }),
}))

const usage_metadata = { input_tokens: 100, output_tokens: 10, input_token_details: { cache_read: 60 } }
const messages = [
  ['Human', { content: QUESTION }],
  ['AI', { content: '', tool_calls: [{ id: 'c1', name: 'weather', args: { city: 'Oslo' } }], usage_metadata }],
  ['Tool', { content: RESULT, tool_call_id: 'c1' }],
  ['AI', { content: ANSWER, usage_metadata }],
].map(([kind, kwargs]) => ({ lc: 1, type: 'constructor', id: ['langchain', `${kind}Message`], kwargs }))
const llm = (n) => ({
  run_type: 'llm',
  total_cost: '0.25',
  extra: { metadata: { ls_model_name: 'gpt-4o', thread_id: 'one' } },
  inputs: { messages: [messages.slice(0, n)] },
  outputs: { generations: [[{ message: messages[n] }]] },
})
const langSmith = [
  { run_type: 'chain', parent_run_id: null, prompt_tokens: 200, total_cost: 0.5 },
  llm(1),
  { run_type: 'tool', inputs: { input: "{'city': 'Oslo'}" }, outputs: { output: messages[2] } },
  llm(3),
].map((run, n) => ({
  id: `run${n}`,
  name: 'weather',
  trace_id: 'run0',
  parent_run_id: 'run0',
  start_time: time(n),
  end_time: time(n + 1),
  ...run,
}))

const filesOf = (files) => Object.entries(files).map(([name, file]) => ({ name, records: recordsIn(file) }))
const alone = (name, records) => [{ name, records }]

/** For each source, the files of one session. Each has its `name` and its `records`, to be written one a line. */
export const AGENT_FILES = {
  'Claude Code': filesOf(CLAUDE_FILES),
  Codex: filesOf(CODEX_FILES),
  OpenCode: alone('opencode.json', [caseFile('opencode.json')]),
  Cline: alone('cline.json', [caseFile('cline.json')]),
  'Roo Code': alone('roo.jsonl', [roo, rooRequests]),
  pi: alone('pi.jsonl', [{ type: 'session', version: 3, id: 's1', timestamp: time(0) }, ...pi]),
  LangSmith: alone('langsmith.jsonl', langSmith),
}

/** A file of each of the other formats. */
export const SAMPLE_FILES = SAMPLES.map(([name, , file]) => ({ name, records: recordsIn(file) }))
