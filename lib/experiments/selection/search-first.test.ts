import { expect, test } from 'vitest'
import { asks, replies } from '../../loop/harness.test-support'
import { askCase, estimateCall, promptContext } from './ask-case'
import { Case } from './case'
import { triedTool } from './line-up'

const tools = Object.entries({ send_mail: 'Sends a letter.', read_mail: 'Opens a letter, or a parcel.' }).map(
  ([name, description]) => triedTool({ name, description, parameters: { type: 'object' } }),
)
const model = { choice: { provider: 'compatible', id: 'm' }, price: { input: 1, output: 1 } }
const search = (query) => ({ parts: [asks('search_tools', { query })], usage: { inputTokens: 90, outputTokens: 10 } })
const picks = (name) => ({ parts: [asks(name)], usage: { inputTokens: 190, outputTokens: 10 } })

async function decide(tool, defer, ...list) {
  const [call, context] = [replies(...list), { ...promptContext('Go.'), tools, defer }]
  const ended = await askCase({ model, call }, Case.parse({ prompt: 'Go.', tool }), context)
  return { ...ended, sent: call.requests.map((request) => request.context.tools.map(({ name }) => name).join(' ')) }
}

test('a tool is found and picked, and every call is paid for', async () => {
  const { result, cost, sent } = await decide('read_mail', true, search('post'), search('letter'), picks('read_mail'))
  expect(result).toMatchObject({ outcome: 'pass', search: { found: true, rank: 2 } })
  expect(result.search.queries).toEqual([
    { query: 'post', found: [] },
    { query: 'letter', found: ['send_mail', 'read_mail'] },
  ])
  expect(sent).toEqual(['search_tools', 'search_tools', 'search_tools send_mail read_mail'])
  expect(cost.tokens).toBe(400)
})

test('a tool past the limit has its rank, is not found, and cannot be picked', async () => {
  const { result } = await decide('read_mail', { limit: 1 }, search('letter'), picks('read_mail'))
  expect(result).toMatchObject({ outcome: 'wrong-tool', search: { found: false, rank: 2 } })
})

test('a kept tool needs no search, and a case that expects no tool has nothing to find', async () => {
  const kept = await decide('read_mail', { keep: ['read_mail'] }, picks('read_mail'))
  expect(kept.result).toMatchObject({ outcome: 'pass', search: { found: true, rank: null } })
  const none = await decide('', true, search('letter'), 'Hello.')
  expect(none.result).toMatchObject({ outcome: 'pass', search: { found: null } })
})

test('a model that only searches has chosen no tool', async () => {
  const { result, sent } = await decide('read_mail', true, ...Array.from({ length: 9 }, () => search('post')))
  expect([result.outcome, sent.length]).toEqual(['no-tool', 4])
})

test('the estimate counts the call that searches', () => {
  const tokensUnder = (defer) => estimateCall({ ...promptContext('Go.'), tools, defer }, model).tokens
  expect(tokensUnder(true)).toBeGreaterThan(tokensUnder(false) + 100)
})
