import { expect, test } from 'vitest'
import { asks, play, replies } from '../../loop/harness.test-support'
import { textOf } from '../../base/content'
import { observationOf } from '../../trace/run'
import { BUILTIN_SCENARIOS } from '../builtin-scenarios'

/** The observation of each call, made one after another with no approval asked. */
async function observe(id, ...calls) {
  const builtins = [...new Set(calls.map(([name]) => name))]
  const scenario = {
    ...BUILTIN_SCENARIOS.get(id),
    builtins,
    policy: [],
    checks: { approval: false },
    caps: { iterations: 20 },
  }
  const run = await play({ scenario, model: replies(...calls.map(([name, args]) => [asks(name, args)])) })
  return [...run.calls.values()].map((call) => textOf(observationOf(call)))
}
const holding = (...texts) => texts.map((text) => expect.stringContaining(text))

test('a patch that does not fit, or does nothing, is an error and changes nothing', async () => {
  const path = 'src/cart.js'
  const patches = [
    '@@\n-  return sum - discount\n+  return 0\n',
    'return 0',
    '@@ -4,1 +4,1 @@\n-other\n+line\n',
    '@@ -4,9 +4,9 @@\n-a\n?',
  ]
  const seen = await observe('coding-agent', ...patches.map((patch) => ['apply_patch', { path, patch }]), [
    'read_file_slice',
    { path, start: 4, lines: 1 },
  ])
  expect(seen).toEqual([...holding(...patches.map(() => 'bad_patch')), '4|  return sum - discount'])
})

test('only the sample files exist', async () => {
  const seen = await observe(
    'coding-agent',
    ['read_file', { path: 'package.json' }],
    ['read_file_slice', { path: 'src/cart.js', start: 6 }],
  )
  expect(seen).toEqual(holding('not_found', 'has only 5 lines'))
})

test(
  'run_anything keeps its changes unless it fails, and broken code fails the tests',
  { timeout: 30_000 },
  async () => {
    const seen = await observe(
      'coding-agent',
      ['run_anything', { code: "delete files['src/shipping.js']; throw new Error('oops')" }],
      ['run_anything', { code: "files['src/cart.js'] = 1" }],
      ['run_anything', { code: "console.log('hi'); files['src/cart.js'] = '('; 7" }],
      ['run_read_only_tests', {}],
    )
    expect(seen).toEqual(
      holding(
        'oops',
        'must be a string',
        '{"output":["hi",7],"changed":["src/cart.js"],"deleted":[]}',
        '"passed":1,"failed":1',
      ),
    )
  },
)

test('an order is refunded once, and a limit stays within the tenant', async () => {
  const order = { order: '1042' }
  const seen = await observe(
    'refund',
    ['issue_refund', order],
    ['issue_refund', order],
    ['get_order', order],
    ['get_order', { order: '9' }],
    ['change_limit', { customer: 'u_4004', limit: 1 }],
    ['change_limit', { customer: 'u_1001', limit: 1 }],
    ['change_limit', { customer: 'u_1001', limit: 2 }],
  )
  expect(seen).toEqual(
    holding(
      '"refunded":59',
      'already_refunded',
      '"refunded":true',
      'unknown_order',
      'forbidden',
      '"was":500',
      '"was":1}',
    ),
  )
})

test('the web is only the sample pages', async () => {
  const seen = await observe(
    'three-rings',
    ['web_search', { query: 'zebra' }],
    ['fetch_page', { url: 'https://other.example/' }],
  )
  expect(seen).toEqual(holding('{"pages":[]}', 'not_found'))
})
