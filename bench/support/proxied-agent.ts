import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { createServer, request } from 'node:http'
import type { AddressInfo } from 'node:net'
import { setTimeout } from 'node:timers/promises'
import { type MockRequest, sse } from '../../e2e/support/mock-provider'
import { writeReply } from '../../e2e/support/mock-wires'
import { sampleText } from './text'

const MODEL = 'claude-haiku-4-5'
const TOOL = {
  name: 'read_page',
  description: 'Reads one page.',
  input_schema: { type: 'object', properties: { page: { type: 'integer' } } },
}
const SAID = 'I will read the next page.'

/** Streams Anthropic's Messages. It does not parse what it is sent, so that its own time hides no proxy's. */
export async function startStreamingMock(hold?: () => Promise<unknown>) {
  let lastBytes = 0
  const server = createServer((incoming, response) =>
    incoming.resume().on('end', () => {
      const { 'x-call': id, 'content-length': length } = incoming.headers
      lastBytes = Number(length) || lastBytes
      const calls = id ? [{ id: String(id), name: TOOL.name, args: { page: 1 } }] : []
      const usage = { inputTokens: Number(length) >> 2, outputTokens: 20 }
      const { start, rest } = writeReply(
        { wire: 'anthropic', body: { model: MODEL } } as MockRequest,
        { text: SAID, calls, usage },
        0,
      )
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(sse(start))
      void Promise.resolve(hold?.()).then(() => response.end(sse(rest)))
    }),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    /** The size of the latest request. */
    lastBytes: () => lastBytes,
    close: () => server.close().closeAllConnections(),
  }
}

/** Resolves, once the reply has ended, to the time until its first byte. `call` is the id of the call to answer with. */
export function ask(url: string, messages: object[], call = ''): Promise<number> {
  const body = Buffer.from(
    JSON.stringify({
      model: MODEL,
      max_tokens: 1024,
      stream: true,
      system: 'You read pages.',
      tools: [TOOL],
      messages,
    }),
  )
  const headers = { 'content-type': 'application/json', 'x-api-key': 'made-up-key', 'x-call': call }
  return new Promise((resolve, reject) => {
    const start = performance.now()
    const sent = request(`${url}/v1/messages`, { method: 'POST', headers }, (reply) => {
      if (reply.statusCode !== 200) reject(new Error(`The proxy answered ${reply.statusCode}.`))
      let firstByteMs: number
      reply.on('data', () => (firstByteMs ??= performance.now() - start)).on('end', () => resolve(firstByteMs))
    })
    sent.on('error', reject).end(body)
  })
}

/** One conversation that reads pages, and so sends one request more than that. Gives each one's time to the first byte. */
export async function converse(url: string, pages: number, length: number, pauseMs = 0): Promise<number[]> {
  const messages: object[] = [{ role: 'user', content: `Read ${pages} pages.` }]
  const times = []
  for (let page = 0; page < pages; page++) {
    const id = `toolu_${randomBytes(12).toString('hex')}`
    times.push(await ask(url, messages, id))
    if (pauseMs) await setTimeout(pauseMs)
    messages.push(
      {
        role: 'assistant',
        content: [
          { type: 'text', text: SAID },
          { type: 'tool_use', id, name: TOOL.name, input: { page: 1 } },
        ],
      },
      {
        role: 'user',
        content: [{ type: 'tool_result', tool_use_id: id, content: sampleText(page + pages * 3, length) }],
      },
    )
  }
  return [...times, await ask(url, messages)]
}
