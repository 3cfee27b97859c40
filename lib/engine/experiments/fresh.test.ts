import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { missesOf } from '../../experiments/compare/report-words'
import { withLauncher } from '../../proxy/experiments/with-launcher'
import { scratchFolder } from '../../tools/mcp/servers.test-support'
import { testEngine } from '../runs/runs.test-support'
import { outcomeOf, run, start } from './compare.test-support'

const node = process.execPath
const pathOf = (name) => createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`)
const memory = (dir) => ({ command: node, args: [pathOf('memory')], env: { MEMORY_FILE_PATH: `${dir}/graph.jsonl` } })
const launching = async () => withLauncher((await testEngine()).engine)

/** The scripted model calls one tool, and answers with what that returned. */
const task = (message, tool, args, expected) => ({
  script: {
    message,
    rules: [
      { when: { calls: { [tool]: 0 } }, call: [{ tool, args }] },
      { when: { saw: { [tool]: '(?<all>[^]+)' } }, say: '{{all}}' },
      { say: 'It failed.' },
    ],
  },
  task: { message, expect: expected },
})
const designOf = (tasks, servers, rest) => ({
  scenario: { servers, script: tasks.map(({ script }) => script) },
  tasks: tasks.map((each) => each.task),
  variants: ['full'],
  ...rest,
})

// The memory server answers only with the entities that are new, and an edit needs the old text.
const remember = (name) =>
  task(`Remember ${name}.`, 'create_entities', { entities: [{ name, entityType: 'person', observations: [] }] }, name)
const tick = (item) =>
  task(
    `Tick ${item}.`,
    'edit_file',
    { path: 'todo.txt', edits: [{ oldText: `open ${item}`, newText: `done ${item}` }] },
    [`+done ${item}`, { after: { tool: 'read_text_file', args: { path: '{dir}/todo.txt' }, pattern: `done ${item}` } }],
  )
const TODO = 'open milk\nopen eggs\n'

test(
  'tasks that write pass 16 of 16 on fresh real servers, and 4 of 16 on shared ones',
  { timeout: 120_000 },
  async () => {
    const engine = await launching()
    const [people, items] = [['Ada', 'Bo'].map(remember), ['milk', 'eggs'].map(tick)]
    const shared = scratchFolder()
    writeFileSync(join(shared, 'todo.txt'), TODO)
    const setup = [node, '-e', `fs.writeFileSync(process.argv[1], ${JSON.stringify(TODO)})`, '{dir}/todo.txt']
    async function passing(dir, rest, concurrency) {
      const options = { engine, approve: 'all', limit: { concurrency } }
      const files = { command: node, args: [pathOf('filesystem'), dir] }
      const onFiles = JSON.parse(JSON.stringify(items).replaceAll('{dir}', dir))
      return [
        await run(designOf(people, { memory: memory(dir) }, { repeats: 4, fresh: rest.fresh }), options),
        await run(designOf(onFiles, { files }, { repeats: 4, ...rest }), options),
      ]
    }

    for (const { passed, verdict } of await passing(shared, {}, 1)) {
      expect(passed).toEqual([2])
      expect(verdict).toMatch(/^8 attempts wrote to a server that all of them share.*Turn on "fresh"/)
    }
    for (const { passed, verdict, notes } of await passing('{dir}', { fresh: true, setup }, 4)) {
      expect(passed).toEqual([8])
      expect(verdict + notes).not.toMatch(/share|outside system/)
    }
  },
)

/** Needs the file that `setup` writes, logs its process and folder, and never answers a call. */
const NEEDY = `
const [, dir, log] = process.argv
fs.readFileSync(dir + '/ready')
readline.createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  const reply = (body) => console.log(JSON.stringify({ jsonrpc: '2.0', id, ...body }))
  if (method === 'tools/call') fs.appendFileSync(log, JSON.stringify({ pid: process.pid, dir }))
  else if (method === 'tools/list') reply({ result: { tools: [{ name: 'wait', inputSchema: { type: 'object' } }] } })
  else if (method === 'initialize')
    reply({ result: { protocolVersion: params.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'n', version: '1' } } })
  else if (id !== undefined) reply({ error: { code: -32601, message: 'Method not found' } })
})`

test(
  'a server may need what setup makes, and is gone with its folder after a cancel',
  { timeout: 60_000 },
  async () => {
    const [engine, log] = [await launching(), join(scratchFolder(), 'log')]
    const servers = { needy: { command: node, args: ['-e', NEEDY, '{dir}', log] } }
    const setup = [node, '-e', 'fs.writeFileSync(process.argv[1], "")', '{dir}/ready']
    const design = designOf([task('Wait.', 'wait', {}, [])], servers, { setup })
    await expect(start(engine, { ...design, fresh: false })).rejects.toThrow('Turn "fresh" on')

    const started = await start(engine, design, { approve: 'all' })
    const { pid, dir } = await vi.waitFor(() => JSON.parse(readFileSync(log, 'utf8')), 30_000)
    expect(existsSync(join(dir, 'ready'))).toBe(true)
    engine.experiments.get(started.id).controller.abort('cancelled')
    expect((await outcomeOf(engine, started)).experiment.stop.reason).toBe('cancelled')
    expect(existsSync(dir)).toBe(false)
    expect(() => process.kill(pid, 0)).toThrow('ESRCH')
  },
)

test('checks of order, arguments and number say what happened instead', async () => {
  const tools = ['find', 'open', 'close'].map((name) => ({
    name,
    description: name,
    answer: { kind: 'canned', result: 1 },
  }))
  const calls = [
    ['find', 1],
    ['open', 2],
    ['open', 3],
  ].map(([tool, id]) => ({ tool, args: { id } }))
  const script = [{ message: '', rules: [{ when: { calls: { find: 0 } }, call: calls }, { say: 'Done.' }] }]
  const missed = async (expected) =>
    missesOf(
      (await run({ scenario: { tools, script }, tasks: ['Go.'], expect: expected, variants: ['full'] })).report.runs[0]
        .result,
    )

  expect(
    await missed({
      order: ['find', 'open', 'open'],
      calledWith: { tool: 'open', args: { id: { $any: [2, 9] } } },
      maxCalls: [3, { tool: 'close', count: 0 }],
    }),
  ).toBe('')
  const misses = await missed({
    order: [
      ['open', 'find'],
      ['find', 'close'],
    ],
    calledWith: { tool: 'open', args: { id: 1 } },
    maxCalls: [2, { tool: 'open', count: 1 }],
  })
  expect(misses.split('; ')).toEqual([
    'Calls open, then find (find did not follow open: it called find, open, open)',
    'Calls find, then close (it called find, open, open)',
    'Calls open with {"id":1} (in the last of 2 calls, "id" is 3, expected 1)',
    'At most 2 calls (it asked for 3: find × 1, open × 2)',
    'At most 1 call to open (it asked for 2)',
  ])
  await expect(missed({ order: ['find', 'opne'] })).rejects.toThrow('"opne", which is not a tool')
  await expect(missed({ calledWith: { tool: 'open', args: { id: { $anny: [] } } } })).rejects.toThrow('$anny')
})
