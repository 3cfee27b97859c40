import { expect, test } from 'vitest'
import { loopback } from '../loopback.test-support'
import { answerMcp } from './http-servers.test-support'
import { call, none, testPool } from './servers.test-support'

async function served(tool, result) {
  const host = await loopback((request, response) => {
    const { id, method } = JSON.parse(request.body || '{}')
    const own = { 'tools/list': { tools: [{ name: 'price', inputSchema: {}, ...tool }] }, 'tools/call': result }[method]
    if (!own) return answerMcp(request, response)
    const body = JSON.stringify({ jsonrpc: '2.0', id, result: own })
    return response.writeHead(200, { 'content-type': 'application/json' }).end(body)
  })
  return testPool().tools('s', { url: `${host.origin}/mcp`, headers: {} }, none)
}

test.each([
  [{ multipleOf: 0.01 }, 19.99, '19.99'],
  [{ minimum: 0, exclusiveMinimum: true }, 1, '1'],
  [{ pattern: String.raw`^[\w-.]+\_$` }, 'a.b_', 'a.b_'],
  [{ format: 'date-time' }, '2027-01-02T09:30:00', '09:30'],
  [{ $ref: '#/$defs/missing' }, 7, '7'],
])('a result under %j may hold %j', async (schema, amount, text) => {
  const outputSchema = { type: 'object', properties: { amount: schema } }
  const result = await call(await served({ outputSchema }, { content: [], structuredContent: { amount } }), 'price')
  expect([result.isError, result.text]).toEqual([undefined, expect.stringContaining(text)])
})

test.each([
  [{ structuredContent: { amount: 19.995 } }, 'must be multiple of 0.01'],
  [{}, 'returned no structured content'],
  [{ isError: true }, 'Sold out'],
])('%j is an error', async (reply, words) => {
  const outputSchema = { type: 'object', properties: { amount: { multipleOf: 0.01 } } }
  const tools = await served({ outputSchema }, { content: [{ type: 'text', text: 'Sold out' }], ...reply })
  expect(await call(tools, 'price')).toMatchObject({ isError: true, text: expect.stringContaining(words) })
})

test.each([
  [undefined, true],
  [{ readOnlyHint: true }, true],
  [{ openWorldHint: 'false' }, true],
  [{ openWorldHint: false }, false],
])('with the hints %j, untrusted is %s', async (annotations, untrusted) => {
  expect((await served({ annotations }))[0].contract.untrusted).toBe(untrusted)
})
