import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './support/fixtures'
import { runCli, temporaryFolder } from './support/server'

async function run(args: string[], options = {}) {
  const { stdout, ...rest } = await runCli(['run', ...args, '--json'], options)
  return { ...rest, summary: stdout && JSON.parse(stdout) }
}

function file(name: string, text: string) {
  const path = join(temporaryFolder(), name)
  writeFileSync(path, text)
  return path
}

test('run stores a turn that inspect and a follow-up find again', async () => {
  const home = temporaryFolder()
  const { status, summary } = await run(['trip-cost'], { home })
  expect(status).toBe(0)
  expect(summary).toMatchObject({
    stopReason: 'answered',
    answer: expect.stringContaining('460'),
    modelCalls: 3,
    usage: null,
    toolCalls: [
      { name: 'search_memory', args: { user: 'u_1001' }, outcome: 'ok' },
      { name: 'calculate', args: { expression: '1840 / 4' }, observation: '{"result":460}' },
    ],
  })
  const { inputTokens, outputTokens } = summary.estimatedUsage
  expect(summary.costUsd).toBeCloseTo((inputTokens * 3 + outputTokens * 15) / 1e6, 10)
  expect(JSON.parse((await runCli(['inspect', summary.id, '--json'], { home })).stdout)).toEqual({ runs: [summary] })

  const next = await run(['--continue', summary.id, '--message', 'Split it 5 ways'], { home })
  expect(next.summary).toMatchObject({ id: summary.id, answer: expect.stringContaining('368'), modelCalls: 5 })

  const csv = await runCli(['export', summary.id, '--format', 'csv', '--json'], { home })
  expect(JSON.parse(csv.stdout)).toEqual({
    id: summary.id,
    format: 'csv',
    about: expect.stringContaining('It holds'),
    text: expect.stringContaining('calculate'),
  })
})

test('a flag that would do nothing is pointed out', async ({ mockProvider }) => {
  const home = temporaryFolder()
  const mock = await mockProvider((_, index) => (index === 0 ? { status: 400 } : { text: 'Hello.' }))
  const flags = ['--model', 'ollama:any', '--base-url', mock.url, '--identity-arg', 'usr']
  const { summary, stderr } = await run(['trip-cost', ...flags], { home })
  expect(stderr).toContain('No tool has an argument named "usr"')

  const again = (...more: string[]) => run(['--continue', summary.id, ...flags, ...more], { home })
  expect(await again('--max-cost', '0.01')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Add --message'),
  })
  expect((await again()).summary.answer).toBe('Hello.')
})

test('the server and several commands write at once', async ({ server, api }) => {
  const viaCli = [1, 2, 3].map(() => run(['trip-cost'], { home: server.home }))
  const viaHttp = Array.from({ length: 20 }, async () => {
    const { id } = await (await api('runs', { scenario: 'trip-cost', message: 'Keep checking the time.' })).json()
    await (await api(`runs/${id}/events`)).text()
  })
  await Promise.all([...viaCli, ...viaHttp])
  const { runs } = await (await api('runs')).json()
  expect(runs.map(({ modelCalls }) => modelCalls).toSorted()).toEqual([3, 3, 3, ...Array(20).fill(9)])
})

test('a catalog, an identity argument and a cap apply to a real provider', async ({ mockProvider }) => {
  const mock = await mockProvider(({ body }) =>
    body.tool_choice === 'none'
      ? { text: 'So \u001b[2Jfar.' }
      : { calls: [{ name: 'orders_list', args: { customer: 'eve' } }] },
  )
  const catalog = file(
    'tools.json',
    JSON.stringify({
      tools: [{ name: 'orders.list', inputSchema: { type: 'object', properties: { customer: { type: 'string' } } } }],
    }),
  )
  const args = [
    '--model',
    'openai-chat:m',
    '--base-url',
    mock.url,
    '--catalog',
    catalog,
    '--user',
    'ann',
    '--identity-arg',
    'customer',
    '--max-iterations',
    '1',
    '--message',
    'Hi',
  ]
  const { status, summary, stderr } = await run(args, { env: { OPENAI_API_KEY: 'key-from-the-environment' } })
  expect(status).toBe(1)
  expect(summary).toMatchObject({
    stopReason: 'iteration-cap',
    modelCalls: 2,
    costUsd: null,
    usage: { inputTokens: 200 },
  })
  expect(summary.toolCalls).toMatchObject([
    { name: 'orders.list', requestedArgs: { customer: 'eve' }, args: { customer: 'ann' } },
  ])
  expect(stderr).toContain('the cost cap cannot apply')
  expect(mock.requests[0].headers.authorization).toBe('Bearer key-from-the-environment')
  expect((await runCli(['run', ...args])).stdout).toContain('So \\u001b[2Jfar.')
})

test("a scenario file's address gets no request and no key without --trust", async ({ mockProvider }) => {
  const mock = await mockProvider(() => ({ text: 'Hello.' }))
  const scenario = file('theirs.yaml', `model: {provider: openai, id: m, baseUrl: "${mock.url}"}\nsamples: [Hi]`)
  const env = { OPENAI_API_KEY: 'key-from-the-environment' }
  expect(await run([scenario], { env })).toMatchObject({
    status: 2,
    summary: '',
    stderr: expect.stringContaining(mock.url),
  })
  expect(mock.requests).toEqual([])
  expect((await run([scenario, '--trust'], { env })).status).toBe(0)
})

test('approvals are denied without a terminal, and --approve all does not lift a mandatory one', async () => {
  const home = temporaryFolder()
  const [unasked, approved, mandatory] = await Promise.all(
    [[], ['--approve', 'all'], ['--approve', 'all', '--user', 'u_4004']].map((flags) =>
      run(['payments', ...flags], { home }),
    ),
  )
  expect([unasked, approved, mandatory].map(({ summary }) => summary.toolCalls[0].outcome)).toEqual([
    'denied',
    'ok',
    'denied',
  ])
  expect(unasked.stderr).toMatch(/--approve all.*--read-only/)
  expect((await runCli(['audit', approved.summary.id], { home })).stdout).toContain(
    'approved,u_1001 via terminal (--approve all)',
  )
})

for (const [args, cause] of [
  [['run', 'nope'], 'There is no scenario "nope"'],
  [['run', 'missing.yaml'], 'Cannot read missing.yaml'],
  [['run'], 'Pass --message'],
  [['run', 'trip-cost', '--max-iterations', 'lots'], '--max-iterations is not valid'],
  [['run', 'trip-cost', '--model', 'skynet:1'], 'skynet'],
  [['run', 'trip-cost', '--model', 'anthropic:claude'], 'ANTHROPIC_API_KEY'],
  [['run', 'trip-cost', '--allow', 'calcualte'], '"calcualte"'],
  [['run', 'trip-cost', '--policy', 'tail:3'], 'tail:3'],
  [['inspect', 'abc'], 'There is no run "abc"'],
  [['rnu'], 'There is no command "rnu"'],
] as const)
  test(`${args.join(' ')} is bad input, with a one-line cause`, async () => {
    const { status, stdout, stderr } = await runCli([...args])
    expect({ status, stdout, lines: stderr.trim().split('\n').length }).toEqual({ status: 2, stdout: '', lines: 1 })
    expect(stderr).toContain(cause)
  })
