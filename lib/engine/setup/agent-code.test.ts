import { execFile } from 'node:child_process'
import { symlinkSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { transform } from 'esbuild'
import { describe, expect, onTestFinished, test } from 'vitest'
import { script, startMockProvider } from '../../../e2e/support/mock-provider'
import { textOf } from '../../base/content'
import { BUILTIN_SCENARIOS } from '../../samples/builtin-scenarios'
import { BUILTIN_TOOLS } from '../../samples/builtin-tools'
import { Scenario } from '../../scenario/scenario'
import { loopback } from '../../tools/loopback.test-support'
import { scratchFolder } from '../../tools/mcp/servers.test-support'
import { outsideUses } from '../../tools/outside-uses'
import { openEngine, requestContext } from '../engine'
import { agentCode } from './agent-code'

/** A Python that has the packages which the programs name. Without one, only TypeScript is run. */
const PYTHON = process.env.TURNSCOPE_PYTHON
const AWKWARD = `"double" 'single' """ ''' \`tick\` \${process.exit(3)} {0} \\n \\u0041 \\\r\nimport x\n*/ # \u2028\0 é😀 \\`

async function codeOf(written, language, agreed = true) {
  const scenario = Scenario.parse(written)
  const engine = await openEngine(scratchFolder())
  const access = { keys: {}, secrets: {}, agreed: agreed ? outsideUses(scenario) : [] }
  return agentCode(requestContext(engine, access), { scenario, language, reference: 'it' }).finally(engine.close)
}

async function runAgent(written, language, respond, env = {}) {
  const code = await codeOf(written, language)
  const folder = scratchFolder()
  const file = join(folder, language === 'python' ? 'agent.py' : 'agent.mjs')
  symlinkSync(resolve('node_modules'), join(folder, 'node_modules'), 'junction')
  writeFileSync(file, language === 'python' ? code : (await transform(code, { loader: 'ts' })).code)
  const mock = await startMockProvider(respond)
  onTestFinished(mock.close)
  const ended = await new Promise((done) =>
    execFile(
      language === 'python' ? PYTHON : process.execPath,
      [file],
      { env: { ...mock.env, ...env } },
      (error, stdout, stderr) => done({ status: error?.code ?? 0, stdout, stderr }),
    ),
  )
  expect(mock.requests.length, ended.stderr).toBeGreaterThan(0)
  const results = mock.requests.at(-1).items.flatMap((item) => (item.kind === 'result' ? item.text : []))
  return { ...ended, code, results, requests: mock.requests }
}

const calls = (...asked) => ({ calls: asked.map(([name, args = {}]) => ({ name, args })) })
const tool = (name, answer, more = {}) => ({ name, answer, ...more })
const errorsOf = (results) => results.map((result) => /"error\\?":\\?"(\w+)/.exec(result)?.[1])

describe.each(PYTHON ? ['typescript', 'python'] : ['typescript'])('in %s', (language) => {
  test.each([
    ['openai:gpt-5', 'responses'],
    ['anthropic:claude-haiku-4-5', 'anthropic'],
    ['google:gemini-2.5-flash', 'gemini'],
    ['scripted', 'chat'],
  ])('%s: text stays text, errors are data, and the cap ends the loop', async (model, wire) => {
    const parameters = { type: 'object', properties: { city: { type: 'string', description: AWKWARD } } }
    const tools = [tool('look.up', { kind: 'canned', result: AWKWARD }, { description: AWKWARD, parameters })]
    const scenario = { name: AWKWARD, system: AWKWARD, samples: [AWKWARD], model, tools, caps: { iterations: 2 } }
    const asked = calls(['look_up', { city: 'Oslo' }], ['look_up', { city: 4 }], ['fly'])
    const ran = await runAgent(scenario, language, script(asked))

    expect(ran.requests).toMatchObject([{ wire, system: AWKWARD, items: [{ text: AWKWARD }] }, { wire }])
    expect(JSON.stringify(ran.requests[0].body.tools).split(JSON.stringify(AWKWARD))).toHaveLength(3)
    expect(ran.results[0]).toBe(wire === 'gemini' ? JSON.stringify({ output: AWKWARD }) : AWKWARD)
    expect(errorsOf(ran.results.slice(1))).toEqual(['invalid_arguments', 'unknown_tool'])
    expect(ran).toMatchObject({ status: 1, stderr: expect.stringContaining('Stopped after 2 iterations') })
  })

  test('every kind of tool works, and a secret is read from the environment', async () => {
    const server = await loopback((_, response) => response.end('served'))
    const url = `${server.origin}/cities/{city}?fixed=1&when={when}`
    const everything = resolve('node_modules/@modelcontextprotocol/server-everything/dist/index.js')
    const scenario = {
      user: 'maya',
      identityArgs: ['who'],
      servers: { every: { command: process.execPath, args: [everything] } },
      overrides: { echo: { effect: 'read-only' }, fixed: { agentsOnly: true } },
      allow: ['echo', 'fixed', 'double', 'get', 'post', 'asked', 'pay', 'helper'],
      tools: [
        tool('fixed', { kind: 'canned', result: { sure: true, none: null } }),
        tool(
          'double',
          { kind: 'javascript', code: 'console.log(typeof process)\nreturn [args.n * 2, args.who]' },
          { parameters: { properties: { who: { type: 'string' } } } },
        ),
        tool('get', { kind: 'http', url, headers: { 'x-api-key': 'written-out-1234' } }),
        tool('post', { kind: 'http', method: 'POST', url }, { effect: 'reversible' }),
        tool('asked', { kind: 'hand', recorded: [{ args: { n: 1 }, result: 'as recorded' }] }),
        tool('pay', { kind: 'canned', result: 'paid' }, { effect: 'consequential' }),
        tool('helper', { kind: 'agent', system: 'Help.', tools: ['fixed'] }),
      ],
    }
    const main = script(
      calls(
        ['echo', { message: 'hi' }],
        ['double', { n: 21, who: 'ben' }],
        ['get', { city: 'São Paulo/SP', days: [1, 2] }],
        ['post', { city: 'Oslo', when: 'now', n: 1 }],
        ['asked', { n: 1 }],
        ['helper', { question: 'Sure?' }],
        ['get', { city: '..' }],
        ['get', { city: 'Oslo', fixed: 2 }],
        ['pay'],
        ['fixed'],
      ),
      { text: 'Done.' },
    )
    const helper = ({ items }) => (items.length === 1 ? calls(['fixed']) : { text: `It is ${items.at(-1).text}` })
    const respond = (request, index) => (request.system === 'Help.' ? helper(request) : main(request, index))
    const ran = await runAgent(scenario, language, respond, { GET_X_API_KEY: 'from-the-environment' })

    expect(ran.results.slice(0, 6)).toEqual([
      'Echo: hi',
      'undefined\n[42,"maya"]',
      'served',
      'served',
      'as recorded',
      'It is {"sure":true,"none":null}',
    ])
    expect(errorsOf(ran.results.slice(6))).toEqual(['invalid_arguments', 'invalid_arguments', 'denied', 'unknown_tool'])
    expect(server.requests.map((each) => [each.method, each.url, each.headers['x-api-key'], each.body])).toEqual([
      ['GET', '/cities/S%C3%A3o%20Paulo%2FSP?fixed=1&days=1&days=2', 'from-the-environment', ''],
      ['POST', '/cities/Oslo?fixed=1&when=now', undefined, '{"n":1}'],
    ])
    expect(ran).toMatchObject({ status: 0, stdout: 'Done.\n' })
    expect(ran.code).not.toContain('written-out-1234')
  })

  test('each built-in tool answers as it does in the playground', async () => {
    const [trip, bank, web] = ['trip-cost', 'payments', 'three-rings'].map((id) => BUILTIN_SCENARIOS.get(id))
    const orders = [{ user: trip.user, id: '7', item: 'Kettle', total: 30 }]
    const documents = [{ name: 'a.md', text: 'Refunds take a week.' }]
    const pages = web.data.pages.filter((page) => !page.text.includes('{{'))
    const scenario = Scenario.parse({
      ...trip,
      builtins: BUILTIN_TOOLS.map(({ contract }) => contract.name),
      checks: { approval: false },
      data: { ...trip.data, accounts: bank.data.accounts, pages, orders, documents },
    })
    const patch = '@@ -4,1 +4,1 @@\n-  return sum - discount\n+  return sum * (1 - discount / 100)\n'
    const asked = [
      ['search_memory', { query: 'cabin flights' }],
      ['get_profile'],
      ['calculate', { expression: '(178.15 - 150) * 10^2' }],
      ['check_calendar', { date: '2027-01-06' }],
      ['send_payment', { to: 'Noor', amount: 12.25 }],
      ['get_balance'],
      ['spending_table'],
      ['run_code', { code: '2n ** 100n' }],
      ['search_information', { query: 'weather in Paris' }],
      ['get_stock_price', { ticker: 'aapl' }],
      ['get_stock_price_or_null', { ticker: 'NONE' }],
      ['web_search', { query: pages[0].title }],
      ['fetch_page', { url: pages[0].url }],
      ['issue_refund', { order: '7' }],
      ['get_order', { order: '7' }],
      ['track_parcel', { order: '7' }],
      ['change_limit', { customer: trip.user, limit: 900 }],
      ['list_files'],
      ['run_read_only_tests'],
      ['apply_patch', { path: 'src/cart.js', patch }],
      ['read_file', { path: 'src/cart.js' }],
      ['read_file_slice', { path: 'src/shipping.js', start: 11, lines: 3 }],
      ['request_approval', { summary: 'Mended.' }],
      ['run_anything', { code: 'delete files["src/shipping.js"]; runTests()' }],
    ]
    const inexact = [['current_time'], ['search_documents', { query: 'refund' }]]
    expect([...asked, ...inexact].map(([name]) => name).toSorted()).toEqual(scenario.builtins.toSorted())
    const { results } = await runAgent(scenario, language, script(calls(...asked, ...inexact), { text: 'Done.' }))

    const context = { scenario, world: {}, now: 0, signal: new AbortController().signal }
    for (const [index, [name, args]] of asked.entries()) {
      const { run } = BUILTIN_TOOLS.find(({ contract }) => contract.name === name)
      const { content, change } = await run({ ...args, user: scenario.user }, context)
      Object.assign(context.world, change)
      expect(results[index], name).toBe(textOf(content))
    }
    expect(results.slice(-2)).toEqual([expect.stringMatching(/\d\d:\d\d UTC/), expect.stringContaining('a week')])
  })

  test("a server at an address of the scenario's own is not sent a vendor's key", async () => {
    const other = await startMockProvider(() => ({ text: 'Hello.' }))
    onTestFinished(other.close)
    const model = { provider: 'anthropic', id: 'claude-haiku-4-5', baseUrl: other.url }
    const ran = await runAgent({ model }, language, script({ text: 'Recorded.' }), { RECORDING: '1' })
    expect([ran.stdout, JSON.stringify(ran.requests[0].headers).includes('made-up')]).toEqual(['Recorded.\n', false])
    expect(ran.code).toContain(`RECORDING=1 ANTHROPIC_BASE_URL=${other.origin} turnscope record --`)
  })
})

test('the file says what it leaves out, and holds no key', async () => {
  const key = `sk-ant-api03-${'aB3x'.repeat(20)}`
  const scenario = {
    system: `Use ${key}.`,
    servers: { notes: { command: 'never-started' } },
    observations: 'window:500',
    model: { provider: 'openai', id: 'gpt-5', hostedTools: ['web-search'] },
  }
  const code = await codeOf(scenario, 'python', false)
  expect(code).not.toContain(key)
  for (const words of ['MCP server "notes"', 'Secrets in', 'policies (window:500)', 'provider-run tools', 'grounding'])
    expect(code.slice(0, code.indexOf('\nimport'))).toContain(words)
})
