import { type MockReply, startMockProvider } from '../../e2e/support/mock-provider'
import { sampleText } from './text'

/** The one task that every contender is given: read so many pages, one an iteration, and then answer. */
export interface Task {
  url: string
  model: string
  system: string
  tool: { name: string; description: string; parameters: object }
  message: string
  answer: string
  pages: number
}

const TOOL = {
  name: 'read_page',
  description: 'Reads one page of the archive.',
  parameters: {
    type: 'object',
    properties: { page: { type: 'integer' }, size: { type: 'integer' } },
    required: ['page', 'size'],
    additionalProperties: false,
  },
}
const ANSWER = 'I have read them all.'

/** For a client that does not ask for a stream. */
function completionOf({ text, calls, usage }: MockReply, model: string, id: string) {
  const tool_calls = calls?.map(({ id, name, args }) => ({
    id,
    type: 'function',
    function: { name, arguments: JSON.stringify(args) },
  }))
  const message = { role: 'assistant', content: text ?? null, tool_calls }
  const { inputTokens: prompt_tokens = 0, outputTokens: completion_tokens = 0 } = usage ?? {}
  return {
    id,
    model,
    object: 'chat.completion',
    created: 1,
    choices: [{ index: 0, message, finish_reason: calls ? 'tool_calls' : 'stop' }],
    usage: { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens },
  }
}

/** A Chat Completions model and an HTTP tool on loopback. Both answer at once, unless `before` holds a reply back. */
export async function startTaskMock(before?: (pagesRead: number) => Promise<unknown> | undefined) {
  const mock = await startMockProvider(
    async ({ body, headers }) => {
      // Kept, the requests of one long run would fill a gigabyte.
      mock.requests.length = 0
      const asked = JSON.stringify(body.messages.find(({ role }: any) => role === 'user').content)
      const [pages, size] = asked.match(/\d+/g)!.map(Number)
      const read = body.messages.filter(({ role }: any) => role === 'tool').length
      await before?.(read)
      const usage = { inputTokens: Math.ceil(Number(headers['content-length']) / 4), outputTokens: 20 }
      const call = { id: `call_${read}`, name: TOOL.name, args: { page: read + 1, size } }
      const reply = read < pages ? { calls: [call], usage } : { text: ANSWER, usage }
      return body.stream ? reply : { body: completionOf(reply, body.model, `reply_${read}`) }
    },
    ({ path }) => {
      const [page, size] = ['page', 'size'].map((name) => Number(new URL(path, mock.url).searchParams.get(name)))
      return { body: `Page ${page}\n${sampleText(page, size)}`, headers: { 'content-type': 'text/plain' } }
    },
  )
  const task = (pages: number, size: number): Task => ({
    url: mock.url,
    model: 'gpt-4o',
    system: 'You look things up in an archive.',
    tool: TOOL,
    message: `Read ${pages} pages of ${size} characters.`,
    answer: ANSWER,
    pages,
  })
  return { task, close: mock.close }
}
