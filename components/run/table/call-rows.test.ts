import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { layOut } from '@/components/state/run/layout'
import { sumOf } from '@/lib/base/sum'
import { billOf } from '@/lib/cost/bill'
import { read } from '@/lib/import/traces.test-support'
import { atOnce } from '@/lib/cost/steps'
import { amountOf, callRowsOf, callsIn, rowKeyOf } from './call-rows'
import { SESSION } from './session.test-support'
import { linesOf, pathTo } from './table-lines'

function tableOf(run) {
  const bill = billOf(run)
  const turns = atOnce(
    callRowsOf(run, { bill, observations: new Map(bill.observations.map((each) => [each.seq, each])) }),
  )
  const lines = (state = {}) => linesOf(turns, { sort: '', find: '', open: {}, ...state }, true)
  return { bill, turns, lines }
}
const { run } = await read(SESSION)
const { bill, turns, lines } = tableOf(run)
const words = ({ row, depth }) => `${depth} ${row.name} ${row.argument.text} ${row.outcome}`.trim()

test('turns, sub-agents and repeats fold, and only calls that are all the same start folded', () => {
  const [task] = turns[0].rows
  expect(lines({ open: { [task.key]: false } }).map(words)).toEqual([
    '0 Turn 1 /fix shipping rates',
    '1 Task Find the rates ok',
    '1 Edit /shop/src/rates.ts error',
    '1 Read /shop/src/rates.ts ok',
    '1 Edit /shop/src/rates.ts ok',
    '1 Bash npm test',
    '1 WebFetch https://example.com/docs/zones ok',
    '0 Turn 2 Does the page look right?',
    '1 Read /shop/page.png ok',
  ])
  expect(task.rows.map(({ name, rows }) => `${name} ${rows.length}`)).toEqual(['Read 10', 'Grep 10', 'Read 10'])
  expect(task.rows[0].amount.costUsd).toBeCloseTo(
    sumOf(task.rows[0].rows, ({ amount }) => amount.costUsd),
    9,
  )
  expect(sumOf(turns, ({ amount }) => amount.costUsd)).toBeCloseTo(bill.costUsd, 9)
})

test('sorting and filtering reach the calls inside sub-agents, and their total counts nothing twice', () => {
  expect(lines({ sort: '-cost' })).toHaveLength(39)
  expect(words(lines({ sort: '-cost' })[0])).toBe('0 Task Find the rates ok')
  expect(words(lines({ sort: 'outcome' })[0])).toBe('0 Edit /shop/src/rates.ts error')
  expect(lines({ sort: 'constructor' })).toHaveLength(39)
  expect(lines({ find: ' READ  zones ' }).map(words)).toEqual([
    '0 Read /shop/src/zones.ts ok',
    '0 Read /shop/test/zones.ts ok',
  ])
  const [task] = turns[0].rows
  expect(amountOf([task, ...callsIn(task.rows)])).toEqual(task.amount)
})

function expectSameSteps(run) {
  const { turns } = tableOf(run)
  const { nodes, byId } = layOut(run, () => true)
  for (const { step } of nodes) expect(pathTo(turns, rowKeyOf(step))).toBeDefined()
  for (const { key, step } of callsIn(turns)) expect(rowKeyOf(byId.get(step).step)).toBe(key)
}

test('every step has a line, and every call’s line has a step', () => expectSameSteps(run))

const folder = process.env.TURNSCOPE_CORPUS && join(process.env.TURNSCOPE_CORPUS, 'traces')

test
  .skipIf(!folder)
  .each(['claude-code/sidechain-large.jsonl', 'anthropic/web-search.json', 'otlp-genai/autogen-no-model-spans.json'])(
  'the table of %s has every call of its summary',
  async (file) => {
    const { run, summary } = await read(readFileSync(join(folder, file)))
    expectSameSteps(run)
    expect(callsIn(tableOf(run).turns)).toHaveLength(summary.toolCalls.length)
    if (file.includes('sidechain'))
      expect(sumOf(summary.toolCalls, ({ agentCostUsd }) => agentCostUsd ?? 0)).toBeCloseTo(2.28, 2)
  },
)
