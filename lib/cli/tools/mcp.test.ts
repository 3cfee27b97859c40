import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { bundledMcp } from '../../proxy/mcp/client.test-support'
import { call, namesOf, none, testPool } from '../../tools/mcp/servers.test-support'

const serverOf = bundledMcp()

test('serves the built-in tools, with checked arguments and nothing but protocol', async () => {
  const server = serverOf('trip-cost')
  const pool = testPool()
  const tools = await pool.tools('s', server, none)
  expect(namesOf(tools)).toContain('search_memory')
  expect((await call(tools, 'calculate', { expression: '1840 / 4' })).text).toContain('460')
  expect(await call(tools, 'calculate', { expression: 4 })).toMatchObject({
    isError: true,
    text: expect.stringContaining('must be string'),
  })

  const query = 'flights'
  expect(await call(tools, 'search_memory', { query })).toMatchObject({
    isError: true,
    text: expect.stringContaining('no_identity'),
  })
  expect((await call(tools, 'search_memory', { query, user: 'u_1001' })).text).toContain('1,840')
  expect((await call(tools, 'search_memory', { query, user: 'u_2002' })).text).toContain('forbidden')

  const { protocol, log } = pool.status('s', server)
  expect(protocol).toBe('2026-07-28')
  expect(log.filter((entry) => entry.kind === 'junk')).toEqual([])
})

test('with --user, personal tools act as that person, and keep their state', async () => {
  const tools = await testPool().tools('s', serverOf('payments', '--user', 'u_1001'), none)
  const effects = Object.fromEntries(tools.map(({ contract }) => [contract.name, contract.effect]))
  expect(effects).toMatchObject({ get_balance: 'read-only', send_payment: 'consequential' })
  const balance = async () => JSON.parse((await call(tools, 'get_balance')).text).balance
  const before = await balance()
  await call(tools, 'send_payment', { to: 'Ana', amount: 5, user: 'u_2002' })
  expect(await balance()).toBeCloseTo(before - 5)
})

test('with --policy, a long result comes in pages that the client can fetch', async () => {
  const args = { path: 'src/shipping.js' }
  const served = (...flags) => testPool().tools('s', serverOf('fat-vs-sliced', ...flags), none)
  const [whole, paged] = await Promise.all([served(), served('--policy', 'read_file=window:200')])
  expect(namesOf(whole)).not.toContain('read_result')
  expect((await call(whole, 'read_file', args)).text).not.toContain('[Page')
  const [, result] = /\[Page 1 of .*"result":"(\w+)"/.exec((await call(paged, 'read_file', args)).text)
  expect((await call(paged, 'read_result', { result, page: 2 })).text).toContain('[Page 2 of')
  expect(await call(paged, 'read_result', { result: 'r2' })).toMatchObject({ isError: true })
})

test.each([
  ['trip-cost --policy mask:2', 2],
  ['trip-cost --policy nothing=head:100', 2],
  ['trip-cost', 0],
  ['blank', 2],
  ['nothing', 2],
])('mcp %s with no input ends with status %i and prints nothing', (scenario, status) => {
  const { command, args, env } = serverOf(...scenario.split(' '))
  expect(spawnSync(command, args, { env, input: '', encoding: 'utf8' })).toMatchObject({ status, stdout: '' })
})
