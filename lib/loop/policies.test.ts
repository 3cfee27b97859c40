import { expect, test } from 'vitest'
import { billOf } from '../cost/bill'
import { countTokens } from '../cost/count-tokens'
import { STUB, STUB_TOKENS } from '../text/policy'
import { jsonResult } from '../tools/tool'
import { textOf } from '../trace/content'
import { observationOf } from '../trace/run'
import { asks, harness, outcomes, play, replies, testTool } from './harness.test-support'

const rows = Array.from({ length: 300 }, (_, id) => ({ id, name: `item ${id}`, note: 'nothing of interest here' }))
const LOG = rows.map(({ id }) => `line ${id}: ${id === 222 ? 'the code is 7741' : 'all is well'}\n`).join('')
const giving = (name, result, terms) => testTool(name, () => jsonResult(result), terms)
const shown = (run) => [...run.calls.values()].map((call) => textOf(observationOf(call)))
const reads = (args) => [asks('read_result', { result: 'r1', ...args })]

test('a window is paged and searched with no second call to the tool', async () => {
  let calls = 0
  const tools = [testTool('log', () => (calls++, jsonResult(LOG)))]
  const model = replies(
    [asks('log')],
    reads({ page: 2 }),
    reads({ search: 'THE CODE' }),
    reads({ page: 99 }),
    reads({ result: 'r2' }),
  )
  const run = await play({ scenario: { observations: 'window:300' }, tools, model })
  const [first, second, found, past, stray] = shown(run)
  expect(calls).toBe(1)
  expect(outcomes(run)).toEqual(['ok', 'ok', 'ok', 'error', 'error'])
  expect(first).toMatch(/^line 0:.*\n\[Page 1 of \d+\. .*read_result with {"result":"r1","page":2}\.]$/s)
  expect(LOG.startsWith([first, second].map((page) => page.replace(/\[Page.*/, '')).join(''))).toBe(true)
  expect(found).toContain('line 222: the code is 7741')
  expect(past).toMatch(/has \d+ pages/)
  expect(stray).toContain('unknown_result')
  for (const call of run.calls.values()) expect(call.observed.tokens).toBeLessThanOrEqual(300)
})

test("a tool's own policy wins, and what another policy withheld cannot be fetched", async () => {
  const run = await play({
    scenario: {
      observations: 'head:100',
      overrides: { log: { observations: 'window:200' }, list: { observations: 'pick:[:2].name' } },
    },
    tools: [giving('other', LOG), giving('log', LOG), giving('list', rows)],
    model: replies([asks('other'), asks('log'), asks('list')], reads({ page: 2 })),
  })
  const [other, log, list, fetched] = shown(run)
  expect(other).toContain('[Trimmed')
  expect(log).toContain('"result":"r2"')
  expect(list).toBe('["item 0","item 1"]\n[Only chosen fields of the result are shown.]')
  expect(fetched).toContain('unknown_result')
})

test('the added tool is sent only when a window needs it, and under a free name', async () => {
  const sent = async (scenario, name) =>
    (await play({ scenario, tools: [giving(name, LOG)], model: replies() })).main.tools.map((tool) => tool.name)
  expect(await sent({}, 'log')).toEqual(['log'])
  expect(await sent({ observations: 'window:200', allow: ['log'] }, 'log')).toEqual(['log', 'read_result'])
  expect(await sent({ observations: 'window:200', allow: [] }, 'log')).toEqual([])
  expect(await sent({ observations: 'window:200' }, 'read_result')).toEqual(['read_result', 'read_result_2'])
})

test('a masked observation is sent whole K times, over turns too', async () => {
  const model = replies([asks('log')], 'One.', 'Two.', 'Three.')
  const chat = harness({ scenario: { observations: 'mask:2' }, tools: [giving('log', LOG)], model })
  for (let turn = 0; turn < 3; turn++) await chat.send()
  const sent = chat.run.decisions.map(({ items, itemCount }) =>
    items.slice(0, itemCount).find((item) => item.kind === 'observation'),
  )
  expect(sent.map((item) => item && textOf(item.content))).toEqual([undefined, LOG, LOG, STUB])
  expect(billOf(chat.run).observations[0].sends).toBe(3)
  expect(countTokens(STUB)).toBe(STUB_TOKENS)
})
