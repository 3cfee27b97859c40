import { apiOf, expect, test } from './support/fixtures'
import { startServer } from './support/server'

// Imports, and work on a run of over 500 kB, are done on worker threads, which only the built server has.

const transcript = (results: number, text: (n: number) => string) =>
  Array.from({ length: results }, (_, n) => [
    { role: 'assistant', tool_calls: [{ id: `c${n}`, function: { name: 'read', arguments: '{}' } }] },
    { role: 'tool', tool_call_id: `c${n}`, content: text(n) },
  ]).flat()

const linesOf = (messages: object[]) => messages.map((message) => JSON.stringify(message)).join('\n')

const upload = ({ url, token }: { url: string; token: string }, body: string) =>
  fetch(`${url}/api/imports`, { method: 'POST', headers: { authorization: `Bearer ${token}` }, body })

test('a large run is summed up, searched, repriced and exported, and a bad request about it is refused as usual', async ({
  server,
  api,
}) => {
  const messages = transcript(30, (n) => `Page${n} ${'of the handbook '.repeat(5000)}`)
  const [{ id }] = (await (await upload(server, linesOf(messages))).json()).runs
  const read = async (path: string, body?: object) => (await api(`runs/${id}${path}`, body)).json()

  expect((await read('')).toolCalls).toHaveLength(30)
  expect(JSON.stringify(await read('/search?q=page17'))).toContain('Page17')
  expect((await api(`runs/${id}/what-if`, { policy: 'head:100' })).status).toBe(200)
  const results = (await read('/export')).events.flatMap((event) => event.result?.[0].text ?? [])
  expect(results).toEqual(messages.flatMap((message) => message.content ?? []))
  expect((await api(`runs/${id}/what-if`, { policy: 'nonsense' })).status).toBe(400)

  // A download that is dropped half-way leaves the worker free.
  await (await api(`runs/${id}/export?format=otlp`)).body.cancel()
  expect((await read('')).modelCalls).toBe(30)
})

test('an import that runs out of memory fails alone, and the next one works', async () => {
  const server = await startServer({ env: { NODE_OPTIONS: '--max-old-space-size=160' } })
  const huge = await upload(server, linesOf(transcript(5000, (n) => `${n} ${'word '.repeat(8000)}`)))
  expect([huge.status, (await huge.json()).error]).toEqual([500, expect.stringContaining('ran out of memory')])
  expect((await upload(server, linesOf(transcript(1, () => 'Small.')))).status).toBe(200)
  expect((await (await apiOf(server)('runs')).json()).runs).toHaveLength(1)
  await server.stop()
})
