import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { InputError } from '../../base/input-error'
import { awkward, call, namesOf, none, scratchFolder, testPool } from './servers.test-support'

const sent = (status, method) => status.log.filter((entry) => entry.kind === 'sent' && entry.method === method)

describe('discovery', () => {
  test('happens once, however many ask and under whatever name', async () => {
    const pool = testPool()
    expect(pool.status('a', awkward()).state).toBe('idle')
    const [first, second] = await Promise.all([pool.tools('a', awkward(), none), pool.tools('b', awkward(), none)])
    await pool.tools('a', awkward(), none)
    expect((await call(first, 'pid')).text).toBe((await call(second, 'pid')).text)
    expect(second[0].contract.source).toEqual({ kind: 'mcp', name: 'pid', server: 'b' })
    const status = pool.status('a', awkward())
    expect(status).toMatchObject({
      state: 'connected',
      protocol: '2024-11-05',
      server: { name: 'awkward' },
      changes: null,
    })
    expect(sent(status, 'tools/list')).toHaveLength(1)
    expect(JSON.parse(JSON.stringify(status))).toEqual(status)
  })

  test.each([
    ['paged', ['a', 'b', 'c']],
    ['ends-empty', ['a', 'b']],
  ])('follows every page of a %s list', async (mode, names) => {
    expect(namesOf(await testPool().tools('s', awkward(mode), none))).toEqual(names)
  })

  test('gives up on a list with no end', async () => {
    await expect(testPool().tools('s', awkward('endless'), none)).rejects.toThrow('more than 1,000 pages')
  })

  test('follows an announced change', async () => {
    const pool = testPool()
    await call(await pool.tools('s', awkward(), none), 'grow')
    expect(namesOf(await pool.tools('s', awkward(), none))).toContain('grown')
    expect(pool.status('s', awkward()).changes).toEqual({ added: ['grown'], removed: [], changed: [] })
  })

  test('reads hints, keeps faulty tools, and shows what a reconnect changed', async () => {
    const pool = testPool()
    const file = join(scratchFolder(), 'tools.json')
    const server = awkward('plain', { TOOLS: file })
    const outputSchema = { type: 'object' }
    const web = { name: 'web', annotations: { readOnlyHint: true, openWorldHint: true }, outputSchema }
    writeFileSync(file, JSON.stringify([web, { name: 'old', description: null }, { description: 'nameless' }]))
    expect((await pool.tools('s', server, none)).map((tool) => tool.contract)).toMatchObject([
      { name: 'web', effect: 'read-only', untrusted: true, returns: outputSchema },
      { name: 'old', effect: 'consequential', untrusted: true, description: '', parameters: { type: 'object' } },
    ])
    writeFileSync(file, JSON.stringify([{ ...web, description: 'Better.' }, { name: 'new' }]))
    expect((await pool.reconnect('s', server, none)).changes).toEqual({
      added: ['new'],
      removed: ['old'],
      changed: [{ name: 'web', fields: [{ field: 'description', before: '', after: 'Better.' }] }],
    })
  })
})

describe('connecting', () => {
  test.each(['brittle', 'silent'])('reaches a %s server that cannot bear the version probe', async (mode) => {
    expect(namesOf(await testPool().tools('s', awkward(mode), none))).toContain('pid')
  })

  test.each([
    [{ command: 'turnscope-no-such-program', args: [], env: {} }, /turnscope-no-such-program was not found|code 1/],
    [{ ...awkward(), cwd: 'no-such-folder' }, /no-such-folder does not exist/],
    [{ ...awkward(), args: ['-e', 'throw new Error("Set DB_URL first")'] }, /exited with code 1.*Set DB_URL first/],
    [awkward('plain', { TOKEN: '${MY_TOKEN}' }), /secret MY_TOKEN has no value/],
  ])('says why it cannot', async (server, reason) => {
    const pool = testPool()
    const error = await pool.tools('s', server, none).catch((error) => error)
    expect(error).toBeInstanceOf(InputError)
    expect(error.message).toMatch(reason)
    expect(await pool.connect('s', server, none)).toMatchObject({
      state: 'failed',
      error: expect.stringMatching(reason),
    })
  })

  test('gives up on a server that never answers', async () => {
    await expect(testPool({ connectMs: 200 }).tools('s', awkward('mute'), none)).rejects.toThrow(
      'did not answer within 200 ms',
    )
  })

  test('can be called off', async () => {
    const pool = testPool({ connectMs: 1e6 })
    const connecting = pool.connect('s', awkward('mute'), none)
    await expect.poll(() => pool.status('s', awkward('mute')).log, { timeout: 30_000 }).not.toEqual([])
    expect((await pool.disconnect('s', awkward('mute'))).state).toBe('idle')
    expect((await connecting).state).toBe('idle')
  })

  test('closes the connection used longest ago, past the limit, and opens it again when asked', async () => {
    const pool = testPool({ maxConnections: 1 })
    const tools = await pool.tools('s', awkward(), none)
    const before = await call(tools, 'pid')
    await pool.tools('other', awkward('paged'), none)
    expect(pool.status('s', awkward()).state).toBe('idle')
    expect((await call(tools, 'pid')).text).not.toBe(before.text)
  })
})

describe('calls', () => {
  test('a crash fails that call, and the next one starts the server again', async () => {
    const pool = testPool()
    const tools = await pool.tools('s', awkward(), none)
    const before = await call(tools, 'pid')
    await expect(call(tools, 'die')).rejects.toThrow(/exited with code 3.*disk on fire/)
    expect(pool.status('s', awkward()).state).toBe('failed')
    expect((await call(tools, 'pid')).text).not.toBe(before.text)
    expect(pool.status('s', awkward())).toMatchObject({ state: 'connected', error: null })
  })

  test('a call that is given up is cancelled, and the connection stays', async () => {
    const pool = testPool()
    const tools = await pool.tools('s', awkward(), none)
    const controller = new AbortController()
    const hanging = call(tools, 'hang', {}, controller.signal)
    const before = await call(tools, 'pid')
    controller.abort(new Error('enough'))
    await expect(hanging).rejects.toThrow('enough')
    expect((await call(tools, 'pid')).text).toBe(before.text)
    expect(sent(pool.status('s', awkward()), 'notifications/cancelled')).toHaveLength(1)
  })

  test('junk on standard output is logged and passed over', async () => {
    const pool = testPool()
    expect((await call(await pool.tools('s', awkward(), none), 'junk')).text).toBe('still here')
    const junk = pool.status('s', awkward()).log.filter((entry) => entry.kind === 'junk')
    expect(junk.map((entry) => entry.text)).toEqual(['Debug: hello', '{"not":"protocol"}', '{broken'])
  })

  test('20 MB arrives, 40 MB is an error and a restart, and the log stays small', async () => {
    const pool = testPool()
    const tools = await pool.tools('s', awkward(), none)
    expect((await call(tools, 'big', { megabytes: 20 })).text.length).toBeGreaterThan(19_999_000)
    await expect(call(tools, 'big', { megabytes: 40 })).rejects.toThrow('larger than 32 MB')
    await Promise.all(Array.from({ length: 150 }, () => call(tools, 'pid')))
    expect(pool.status('s', awkward()).log).toHaveLength(200)
    expect(JSON.stringify(pool.status('s', awkward())).length).toBeLessThan(100_000)
  })

  test('protocol errors and malformed results are error results', async () => {
    const tools = await testPool().tools('s', awkward(), none)
    expect(await call(tools, 'gone')).toMatchObject({
      isError: true,
      text: expect.stringMatching(/No such thing.*-32601/),
    })
    expect(await call(tools, 'reply', { content: 'text' })).toMatchObject({
      isError: true,
      text: expect.stringMatching(/protocol_error.*not a valid MCP tool result/),
    })
  })
})

describe('secrets', () => {
  test('a server gets its own variables and none of ours', async () => {
    vi.stubEnv('OPENAI_API_KEY', 'ours-and-ours-alone')
    onTestFinished(() => void vi.unstubAllEnvs())
    const tools = await testPool().tools('s', awkward('plain', { TOKEN: 'is ${T}' }), () => 'given')
    const env = JSON.parse((await call(tools, 'env')).text)
    expect(env).toMatchObject({ TOKEN: 'is given', PATH: expect.any(String) })
    expect(env).not.toHaveProperty('OPENAI_API_KEY')
  })

  test('each set has its own process, and none shows in the status', async () => {
    const pool = testPool()
    const server = awkward('plain', { TOKEN: '${T}' })
    for (const secret of ['first "horse" battery', 'second horse battery']) {
      expect((await call(await pool.tools('s', server, () => secret), 'leak')).text).toBe(secret)
      await expect.poll(() => pool.status('s', server).stderr, { timeout: 30_000 }).toContain('using')
      expect(JSON.stringify(pool.status('s', server))).not.toContain('horse')
    }
  })
})

test('connecting says why a program may not start', async () => {
  const pool = testPool({
    admitProgram() {
      throw new InputError('Too many programs.')
    },
  })
  expect(await pool.connect('s', awkward(), none)).toMatchObject({ state: 'failed', error: 'Too many programs.' })
})
