import { expect, test } from 'vitest'
import { billOf } from '../../cost/bill'
import { whatIf } from '../../cost/what-if/what-if'
import { asks, play, replies, testTool } from '../../loop/harness.test-support'
import { jsonResult } from '../../tools/tool'
import { withPolicy } from '../../scenario/tool-policies'
import { previewPolicy } from './preview-policy'
import { testEngine } from '../runs/runs.test-support'
import { underPolicy } from './what-if-policy'
import { whatIfRuns } from './what-if-runs'

const orders = Array.from({ length: 120 }, (_, index) => ({
  id: `ORD-${5000 + index}`,
  note: 'because nothing was wrong',
}))
const NOTES = `${'All is well.\n'.repeat(200)}The refund of 1200.50 went to Okafor.\nwe never ship on a public holiday\n退款已经发送给客户`
const tools = [
  testTool('list', () => jsonResult({ orders }), { untrusted: true }),
  testTool('notes', () => jsonResult(NOTES)),
  testTool('ping', () => jsonResult('ok')),
]
const runUnder = (policy, answer = 'It was $1,200.5, paid to Okafor.', message = 'Go.') =>
  play({
    message,
    scenario: withPolicy({ observations: 'full', overrides: {} }, policy),
    tools,
    model: replies([asks('list')], [asks('notes', { order: 'ORD-5111' })], [asks('ping')], [asks('missing')], answer),
  })
const lossesOf = (run, policy, tool) =>
  underPolicy(run, { policy, tool }).losses.map(({ usedBy, from, quotes }) => [usedBy, from, ...quotes])

const POLICIES = ['full', 'head:200', 'window:200', 'pick:orders[*].id', 'mask:1', 'mask:2']

test.each(['full', 'head:100', 'mask:1'])(
  'from a run under %s, what-if gives the bill of a real run under each policy',
  async (was) => {
    const run = await runUnder(was)
    for (const policy of POLICIES)
      for (const tool of was === 'full' ? [undefined, 'notes'] : [undefined]) {
        const real = billOf(await runUnder(tool ? `${tool}=${policy}` : policy))
        const { calls } = whatIf(billOf(run), underPolicy(run, { policy, tool }))
        // The refusal lists the tools, and so names the added one in a real run only.
        for (const [index, { tokens }] of calls.entries())
          expect(Math.abs(tokens - real.calls[index].tokens), `${policy} ${tool} ${index}`).toBeLessThanOrEqual(
            index === 4 ? 4 : 1,
          )
      }
  },
  30_000,
)

test('with caching, a real mask costs what a what-if mask does', async () => {
  const [full, masked] = [await runUnder('full'), await runUnder('mask:2')]
  const guessed = whatIf(billOf(full), { ...underPolicy(full, { policy: 'mask:2' }), cache: '5m' })
  expect(whatIf(billOf(masked), { cache: '5m' }).costUsd).toBeCloseTo(guessed.costUsd, 5)
})

test('warns of each call and answer that used text which the policy removes', async () => {
  const run = await runUnder('full')
  const [call, answer] = [
    ['notes', 'list', '5111'],
    [undefined, 'notes', '1,200.5', 'Okafor'],
  ]
  expect(lossesOf(run, 'head:200')).toEqual([call, answer])
  expect(lossesOf(run, 'window:200', 'list')).toEqual([call])
  expect(lossesOf(run, 'pick:orders[*].note')).toEqual([['notes', 'list', 'ORD', '5111']])
  expect(lossesOf(run, 'mask:2')).toEqual([answer])
  for (const policy of ['full', 'mask:3', 'pick:orders[*].id']) expect(lossesOf(run, policy)).toEqual([])
})

test.each([
  ['Sadly we never ship on holidays.', 'Go.', ['we never ship on']],
  ['是的，退款已经发送。', 'Go.', ['退款已经']],
  ['The public will never know of a refund.', 'Go.', []],
  ['It is well.', 'Is it Well?', []],
  ['Yes.', 'Did it go to Okafor?', ['Okafor']],
  ['There is no holiday service.', 'What about a holiday?', ['holiday']],
])(
  'a phrase counts, and so does what the person asked about, but common words do not: %s',
  async (answer, message, quotes) => {
    expect(
      lossesOf(await runUnder('full', answer, message), 'head:200', 'notes').flatMap((loss) => loss.slice(2)),
    ).toEqual(quotes)
  },
)

test('across runs it counts those that lose text, and a pick is tried on a stored result', async () => {
  const { engine, put } = await testEngine()
  expect(await previewPolicy(engine, { policy: 'pick:@' })).toBeNull()
  await put('a', await runUnder('full'))
  await put('b', await runUnder('head:100', 'Done.'))
  const across = (policy) => whatIfRuns(engine, { filter: {}, options: { policy, tool: 'notes' } })
  expect(await across('head:200')).toMatchObject({ counted: 2, lossy: 1, losses: [{ id: 'a', from: 'notes' }] })
  await expect(across('pick:[')).rejects.toThrow('not a JMESPath expression')

  const preview = await previewPolicy(engine, { policy: 'pick:orders[-1].id', tool: 'list', run: 'b' })
  expect(preview).toMatchObject({
    run: 'b',
    text: expect.stringContaining('ORD-5119'),
    outline: { fields: [['orders', { lists: 1 }]] },
  })
})
