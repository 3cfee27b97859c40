import { expect, test } from 'vitest'
import { asks, outcomes, play, replies, testTool } from '../loop/harness.test-support'
import { jsonResult } from '../tools/tool'

async function received(args, { parameters = { type: 'object' }, ...scenario } = {}) {
  let got
  const tool = testTool('act', (given) => jsonResult((got = given)), { parameters })
  const run = await play({ scenario, tools: [tool], model: replies([asks('act', args)]) })
  return got ?? outcomes(run)[0]
}

test.each([
  '{"id":1234567890123456789}',
  '{"id":1234567890123456768}',
  '{"ids":[1,-9007199254740993]}',
  String.raw`{"path":"C:\\","size":1e999}`,
])('%s is refused, not passed on as another number', async (args) => expect(await received(args)).toBe('refused'))

test.each([
  '{"id":9007199254740991}',
  '{"id":"1234567890123456789"}',
  String.raw`{"text":"say \"1234567890123456789\""}`,
  '{"third":0.33333333333333333333,"large":1e300,"round":1000000000000000000000}',
])('%s is passed on', async (args) => expect(await received(args)).toEqual(JSON.parse(args)))

const having = (uid) => ({ type: 'object', properties: { uid } })

test.each([
  [having({ type: ['integer', 'null'] }), 42],
  [having({ anyOf: [{ type: 'integer' }, { type: 'null' }] }), 42],
  [having({ type: ['integer', 'string'] }), '42'],
  [{ allOf: [having({ type: 'string' })] }, '42'],
  [{ anyOf: [having({ type: 'integer' }), { required: ['other'] }] }, 42],
  [{ $ref: '#/$defs/Args', $defs: { Args: having({ type: 'string' }) } }, '42'],
])('the identity is written into %j', async (parameters, uid) => {
  expect(await received({ uid: 7 }, { parameters, user: '42', identityArgs: ['uid'] })).toEqual({ uid })
})
