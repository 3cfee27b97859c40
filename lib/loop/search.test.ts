import { expect, test } from 'vitest'
import { script, startMockProvider } from '../../e2e/support/mock-provider'
import { textOf } from '../base/content'
import { billOf } from '../cost/bill'
import { afterSearch, deferralBillOf } from '../cost/deferral-bill'
import { findingsOf } from '../cost/findings'
import { BUILTIN_SCENARIOS } from '../samples/builtin-scenarios'
import { jsonResult } from '../tools/tool'
import { answerOf } from '../trace/answer'
import { contextOf } from '../trace/context'
import { NO_USAGE } from '../trace/reply'
import { observationOf } from '../trace/run'
import { checkNames, setupOf } from './begin-run'
import { asks, harness, lastTurn, outcomes, play, replies, testTool } from './harness.test-support'
import { replay } from './replay'

const tools = Object.entries({
  get_weather: 'The forecast for a city.',
  send_mail: 'Sends a letter.',
  list_orders: 'Lists what a customer bought.',
}).map(([name, description]) => testTool(name, () => jsonResult('done'), { description }))

const search = (query) => asks('search_tools', { query })
const sent = (run) => run.decisions.map((decision) => decision.tools.map(({ name }) => name).join(' '))
const said = (run) => [...run.calls.values()].map((call) => textOf(observationOf(call)))
const deferring = (defer, ...list) => harness({ tools, scenario: { defer }, model: replies(...list) })

test('found tools follow the kept ones in the order of loading, and stay for later turns', async () => {
  const agent = deferring({ keep: ['send_mail'] }, [search('bought')], [search('forecast')], [asks('get_weather')])
  await agent.send()
  const run = await agent.send()
  const first = 'send_mail search_tools'
  const last = `${first} list_orders get_weather`
  expect(sent(run)).toEqual([first, `${first} list_orders`, last, last, last])
  expect(outcomes(run)).toEqual(['ok', 'ok', 'ok'])
  expect((await replay(run)).difference).toBeNull()
  expect(sent(await agent.send('Again.', { defer: false })).at(-1)).toBe('get_weather send_mail list_orders')
})

test('a tool that was not loaded when the model replied is refused, with what to do', async () => {
  const run = await deferring(true, [search('letter'), asks('send_mail')], [asks('nothing')]).send()
  expect(outcomes(run)).toEqual(['ok', 'refused', 'refused'])
  expect(said(run)[1]).toContain('send_mail is not loaded. Call search_tools with the query')
  expect(said(run)[2]).toContain('You may use: search_tools, send_mail. Find other tools with search_tools.')
})

test('a closed tool is neither found nor hinted at, and no policy or fault spoils a search', async () => {
  const scenario = { defer: true, allow: ['send_mail'], observations: 'pick:x', faults: [{ tool: '*', kind: 'throw' }] }
  const run = await play({ tools, scenario, model: replies([search('get_weather')], [search('letter')]) })
  expect(said(run).map((text) => JSON.parse(text).found)).toEqual([[], ['send_mail']])
  expect(run.main.tools[0].description).toMatch(/Subjects include: send, mail\.$/)
})

test('signatures are dropped by a loading, and kept by a search that finds nothing new', async () => {
  const signed = () => [{ ...search('letter'), meta: { anthropic: { signature: 's' } } }]
  const run = await deferring(true, signed(), signed()).send()
  const models = contextOf(run.decisions[2]).items.filter(({ kind }) => kind === 'model')
  expect(models.map(({ parts }) => parts[0].meta !== undefined)).toEqual([false, true])
})

test('a fork has what was loaded before its step', async () => {
  const agent = deferring(true, [search('letter')], 'Done.')
  const [call] = (await agent.send()).calls.values()
  const other = await agent.fork(call.guard.seq, { rawArgs: '{"query":"forecast"}' })
  expect(sent(other)).toEqual(['search_tools', 'search_tools get_weather'])
  const failed = await agent.fork(call.guard.seq + 1, { observation: { text: 'No.', isError: true } })
  expect(sent(failed)).toEqual(['search_tools', 'search_tools'])
})

test('a sub-agent searches its own tools, and loads them for itself', async () => {
  const helper = { name: 'helper', effect: 'read-only', answer: { kind: 'agent', system: '', tools: ['send_mail'] } }
  const model = replies([asks('helper')], [search('letter forecast')], [asks('send_mail')])
  const run = await play({ tools, model, scenario: { tools: [helper], defer: { keep: ['helper'] } } })
  const [outer, inner] = ['helper search_tools', 'search_tools send_mail']
  expect(sent(run)).toEqual([outer, 'search_tools', inner, inner, outer])
  expect((await replay(run)).difference).toBeNull()
})

test('replay sees new wording that changes what a search finds', async () => {
  const run = await deferring(true, [search('letter')]).send()
  const reword = (tool) => (tool.name === 'list_orders' ? { ...tool, description: 'A letter.' } : tool)
  const { difference } = await replay(run, (setup) => ({ ...setup, catalog: setup.catalog.map(reword) }))
  expect(difference.recorded).toBe('the search finds send_mail')
  expect(difference.replayed).toContain('list_orders')
})

test('a mistyped tool to keep is refused, and with all kept there is no search', async () => {
  const { scenario, catalog } = (await deferring({ keep: ['*'] }).send()).main.setup
  expect(setupOf(scenario, catalog, 0).allowlist).not.toContain('search_tools')
  expect(() => checkNames({ ...scenario, defer: { keep: ['mail'] } }, catalog)).toThrow('keep loaded names "mail"')
})

test('the bill charges each tool for the calls that carried it, and prices the lost cache', async () => {
  const usage = (inputTokens) => ({ ...NO_USAGE, inputTokens, outputTokens: 10, cacheWriteTokens: inputTokens })
  const price = { input: 10, output: 50, cacheRead: 1, cacheWrite: 12.5 }
  const run = await play({
    tools,
    scenario: { defer: true, system: 'word '.repeat(3000), model: { provider: 'anthropic', id: 'm', price } },
    model: replies({ parts: [search('letter')], usage: usage(3200) }, { parts: [], usage: usage(3300) }),
  })
  const bill = billOf(run)
  expect(bill.tools.map(({ name }) => name).toSorted()).toEqual(['search_tools', 'send_mail'])
  const lost = { tokens: 3200, costUsd: expect.closeTo((3200 * (12.5 - 1)) / 1e6, 9) }
  expect(deferralBillOf(bill)).toMatchObject({ searches: { count: 1, tokens: 3210 }, lostCache: lost })
  expect(afterSearch(bill, [...run.calls.values()][0]).lost).toEqual(lost)
  expect(findingsOf(bill)[0].text).toContain('because a search loaded tools (send_mail was added)')
})

test.each(['openai', 'openai-chat', 'anthropic', 'google'])(
  '%s is sent what each call had loaded',
  async (provider) => {
    const calls = [{ name: 'search_tools', args: { query: 'letter' } }]
    const mock = await startMockProvider(script({ reasoning: 'Hm.', calls }, { text: 'Done.' }))
    const model = { provider, id: 'm', baseUrl: `${mock.origin}/${provider === 'google' ? 'v1beta' : 'v1'}` }
    await play({ tools, scenario: { defer: true, model }, keys: ['made-up-key'] }).finally(mock.close)
    const names = mock.requests.map((request) => request.tools)
    expect(names).toEqual([['search_tools'], ['search_tools', 'send_mail']])
  },
)

test('the scripted model searches, says that it is scripted, and gives the same answer', async () => {
  const scenario = BUILTIN_SCENARIOS.get('trip-cost')
  const [plain, run] = await Promise.all(
    [false, true].map((defer) => play({ scenario: { ...scenario, defer }, message: scenario.samples[0] })),
  )
  expect(textOf(run.decisions[0].ended.parts)).toContain('As the scripted model')
  expect(run.decisions).toHaveLength(plain.decisions.length + 1)
  expect(answerOf(lastTurn(run))).toBe(answerOf(lastTurn(plain)))
})
