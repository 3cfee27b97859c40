import { expect, test } from 'vitest'
import { asks, play, replies } from '../../loop/harness.test-support'
import { textOf } from '../../base/content'
import { observationOf } from '../../trace/run'

test.each([
  ['1840 / 4', '{"result":460}'],
  ['123456789 * 987654321', '{"result":121932631112635000,"note":"Exact to 15 significant digits only."}'],
  ['1 /', expect.stringContaining('it is not a well-formed expression')],
])('calculate answers %s', async (expression, seen) => {
  const run = await play({ scenario: { builtins: ['calculate'] }, model: replies([asks('calculate', { expression })]) })
  expect([...run.calls.values()].map((call) => textOf(observationOf(call)))).toEqual([seen])
})
