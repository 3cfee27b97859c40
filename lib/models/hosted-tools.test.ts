import { expect, test } from 'vitest'
import { sse } from '../../e2e/support/mock-provider'
import { frameReply } from '../../e2e/support/mock-wires'
import { ReplyPart } from '../trace/reply-schema'
import { searchFeeOf } from '../cost/prices/fees'
import type { HostedTool } from '../scenario/model'
import { bodyOf, CHOICES, context, mocked, observed, tool, user } from './provider.test-support'

const hostedTools: HostedTool[] = ['web-search', 'code-execution']
const after = (parts) => context([user('Hello'), ...observed(1, ReplyPart.array().parse(parts)), user('More')])

/** A synthetic reply with `events` after its first. */
function withEvents(request, events, reply = {}) {
  const [first, ...rest] = frameReply(request, { text: 'Found it.', ...reply }, 0).flat()
  return sse([first, ...events, ...rest])
}

const block = (content_block) => [
  { type: 'content_block_start', index: 9, content_block },
  { type: 'content_block_stop', index: 9 },
]
const search = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'cabins' } }
const page = {
  type: 'web_search_result',
  url: 'https://example.com',
  title: 'Cabins',
  encrypted_content: 'sealed',
  page_age: null,
}
const found = { type: 'web_search_tool_result', tool_use_id: search.id, content: [page] }

test('they are off by default, and never take the name of one of ours', async () => {
  const given = context(undefined, [tool('web_search')])
  const names = async (choice) => (await bodyOf(choice, given)).tools.map(({ name }) => name)
  expect(await names(CHOICES.anthropic)).toEqual(['web_search'])
  expect(await names({ ...CHOICES.anthropic, hostedTools })).toEqual(['web_search_2', 'web_search', 'code_execution'])
})

test('they are refused where they cannot work', async () => {
  await expect(bodyOf({ ...CHOICES.compatible, hostedTools })).rejects.toThrow(/no provider-run tool "web-search"/)
  await expect(bodyOf({ provider: 'google', id: 'gemini-2.5-flash', hostedTools })).rejects.toThrow(/together with/)
})

test('a paused Anthropic reply is continued, billed whole and sent back', async () => {
  const { ask, mock, choice } = await mocked({ ...CHOICES.anthropic, hostedTools }, (request, index) => ({
    body: index
      ? withEvents(request, block(found))
      : withEvents(request, block(search), { text: '' }).replace('end_turn', 'pause_turn'),
  }))
  const result = await ask(context(), { maxOutputTokens: 500 })
  expect(result).toMatchObject({
    finish: 'stop',
    usage: { inputTokens: 200, outputTokens: 40 },
    parts: [
      { type: 'hosted', name: 'web_search', rawArgs: '{"query":"cabins"}', result: [{ title: 'Cabins' }] },
      { text: 'Found it.' },
    ],
  })
  expect(mock.requests[1].body).toMatchObject({
    max_tokens: 480,
    messages: [{}, { role: 'assistant', content: [search] }],
  })
  expect((await bodyOf(choice, after(result.parts))).messages[1].content).toEqual([
    search,
    found,
    { type: 'text', text: 'Found it.' },
  ])

  const elsewhere = await bodyOf(CHOICES.chat, after(result.parts.map((part) => ({ ...part, meta: undefined }))))
  expect(elsewhere.messages[2].content).toMatch(/^\[Ran web_search with .*Cabins/)
})

test('a reply that keeps pausing ends as cut, and leaves no open search in the history', async () => {
  const { ask, mock, choice } = await mocked({ ...CHOICES.anthropic, hostedTools }, (request) => ({
    body: withEvents(request, block(search)).replace('end_turn', 'pause_turn'),
  }))
  const result = await ask()
  expect([result.finish, mock.requests.length]).toEqual(['length', 6])
  expect(JSON.stringify(await bodyOf(choice, after(result.parts)))).not.toContain('server_tool_use')
})

test("OpenAI's search and code run come back", async () => {
  const item = (item) =>
    ['added', 'done'].map((step) => ({ type: `response.output_item.${step}`, output_index: 9, item }))
  const searched = {
    type: 'web_search_call',
    id: 'ws_1',
    status: 'completed',
    action: { type: 'search', query: 'cabins' },
  }
  const [began, ended] = item({
    type: 'code_interpreter_call',
    id: 'ci_1',
    container_id: 'c',
    status: 'completed',
    code: '1840/4',
    outputs: [{ type: 'logs', logs: '460' }],
  })
  const code = { type: 'response.code_interpreter_call_code.done', item_id: 'ci_1', output_index: 9, code: '1840/4' }
  const { ask, choice } = await mocked({ ...CHOICES.responses, hostedTools }, (request) => ({
    body: withEvents(request, [...item(searched), began, code, ended]),
  }))
  const { parts } = await ask()
  expect(parts.map(({ type, name }) => name ?? type)).toEqual(['web_search', 'code_interpreter', 'text'])
  expect(searchFeeOf({ parts, usage: null }, choice, { input: 1, output: 1, webSearch: 10, source: 'library' })).toBe(
    0.01,
  )
  const { tools, input } = await bodyOf(choice, after(parts))
  expect(tools.map(({ type }) => type)).toEqual(['function', 'web_search', 'code_interpreter'])
  expect(input.slice(2, 4)).toMatchObject([searched, { content: expect.stringMatching(/1840\/4.*460/) }])
})

test("Gemini's search and code run go back as they came", async () => {
  const parts = [
    { toolCall: { toolType: 'GOOGLE_SEARCH_WEB', id: 's1', args: { queries: ['cabins'] } }, thoughtSignature: 'one' },
    { toolResponse: { toolType: 'GOOGLE_SEARCH_WEB', id: 's1', response: { hits: 1 } }, thoughtSignature: 'two' },
    { executableCode: { language: 'PYTHON', code: 'print(1840/4)' } },
    { codeExecutionResult: { outcome: 'OUTCOME_OK', output: '460' } },
    { text: 'Found it.' },
  ]
  const body = sse([{ candidates: [{ content: { parts }, finishReason: 'STOP' }] }])
  const { ask, choice } = await mocked({ ...CHOICES.gemini, hostedTools }, { body })
  const result = await ask()
  expect(result.parts.map(({ type }) => type)).toEqual(['hosted', 'hosted', 'text'])
  expect((await bodyOf(choice, after(result.parts))).contents[1].parts).toEqual(parts)
})

test("an older Gemini's search is read from its grounding", async () => {
  const groundingMetadata = { webSearchQueries: ['cabins'], groundingChunks: [{ web: { uri: 'https://example.com' } }] }
  const body = sse([
    { candidates: [{ content: { parts: [{ text: 'Found.' }] }, finishReason: 'STOP', groundingMetadata }] },
  ])
  const { ask } = await mocked({ provider: 'google', id: 'gemini-2.5-flash', hostedTools }, { body })
  expect((await ask(context(undefined, []))).parts).toMatchObject([
    { type: 'hosted', rawArgs: '{"queries":["cabins"]}', result: groundingMetadata.groundingChunks },
    { text: 'Found.' },
  ])
})
