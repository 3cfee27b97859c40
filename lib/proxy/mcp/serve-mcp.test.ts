import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test } from 'vitest'
import { loopback } from '../../tools/loopback.test-support'
import { answerMcp, forgetfulServer, listen } from '../../tools/mcp/http-servers.test-support'
import { scratchFolder } from '../../tools/mcp/servers.test-support'
import { bundledMcp, connect, lineOf, realServer } from './client.test-support'

const mcp = bundledMcp()
const EVERYTHING = realServer('everything')
const source = readFileSync(join(import.meta.dirname, 'modern-server.test-support.ts'), 'utf8')
const MODERN = { command: process.execPath, args: ['--input-type=module', '-e', source.replaceAll('${', () => '$${')] }
const heard = (client, method) => client.heard.filter((each) => each.method === `notifications/${method}`)

function variantFile(variant) {
  const file = join(scratchFolder(), 'variant.json')
  writeFileSync(file, JSON.stringify(variant))
  return file
}

test('server-everything is the same through the proxy', async () => {
  const options = {
    versionNegotiation: { mode: 'auto' },
    capabilities: { sampling: {}, elicitation: {}, roots: { listChanged: true } },
    handlers: {
      'sampling/createMessage': () => ({ role: 'assistant', model: 'm', content: { type: 'text', text: 'a sample' } }),
      'elicitation/create': () => ({ action: 'accept', content: { name: 'Ada' } }),
      'roots/list': () => ({ roots: [{ uri: 'file:///project', name: 'project' }] }),
    },
  }
  const [own, proxied] = await Promise.all([
    connect(EVERYTHING, options),
    connect(mcp('--mcp', lineOf(EVERYTHING)), options),
  ])
  const template = 'demo://resource/dynamic/text/{resourceId}'
  const calls = {
    echo: { message: 'é "x"' },
    'get-tiny-image': {},
    'get-annotated-message': { messageType: 'error', includeImage: true },
    'get-structured-content': { location: 'Chicago' },
    'get-resource-links': { count: 2 },
    'get-sum': { a: 'one' },
    'trigger-sampling-request': { prompt: 'Hi' },
    'trigger-elicitation-request': {},
    'get-roots-list': {},
  }
  const tour = async (client) => [
    client.getInstructions(),
    await client.listTools(),
    await client.listPrompts(),
    await client.listResources(),
    await client.listResourceTemplates(),
    await client.readResource({ uri: (await client.listResources()).resources[0].uri }),
    await client.readResource({ uri: 'demo://none' }).catch(({ code, message }) => [code, message]),
    await client.getPrompt({ name: 'args-prompt', arguments: { city: 'Oslo' } }),
    await client.complete({
      ref: { type: 'ref/prompt', name: 'completable-prompt' },
      argument: { name: 'department', value: 'E' },
    }),
    await client.complete({
      ref: { type: 'ref/resource', uri: template },
      argument: { name: 'resourceId', value: '1' },
    }),
    await Promise.all(Object.entries(calls).map(([name, args]) => client.callTool({ name, arguments: args }))),
  ]
  const seen = await tour(proxied)
  expect(seen).toEqual(await tour(own))
  for (const answer of ['a sample', 'Ada', 'file:///project', 'Engineering'])
    expect(JSON.stringify(seen)).toContain(answer)

  const steps = []
  const slow = { name: 'trigger-long-running-operation', arguments: { duration: 0.1, steps: 2 } }
  await proxied.callTool(slow, { onprogress: ({ progress }) => steps.push(progress) })
  expect(steps[0]).toBe(1)

  const uri = 'demo://resource/dynamic/text/1'
  await proxied.setLoggingLevel('debug')
  await proxied.subscribeResource({ uri })
  await proxied.text('toggle-subscriber-updates')
  await expect.poll(() => heard(proxied, 'resources/updated')).toMatchObject([{ params: { uri } }])
  expect(JSON.stringify(heard(proxied, 'message'))).toContain(uri)
})

test('server-filesystem under a variant: its allowlist, wording and pages, and roots that change', async () => {
  const [first, second] = [scratchFolder(), scratchFolder()]
  const path = join(first, 'log.txt')
  writeFileSync(path, Array.from({ length: 2000 }, (_, line) => `line ${line}: all is well\n`).join(''))
  const file = variantFile({
    tools: ['read_text_file', 'list_allowed_directories', 'elsewhere'],
    overrides: { read_text_file: { name: 'read', description: 'Reads.', parameterDescriptions: { path: 'Where' } } },
    system: 'Be brief.',
  })
  let root = first
  const client = await connect(
    mcp('--mcp', lineOf(realServer('filesystem', first)), '--variant', file, '--policy', 'read_text_file=window:300'),
    {
      capabilities: { roots: { listChanged: true } },
      handlers: { 'roots/list': () => ({ roots: [{ uri: pathToFileURL(root).href }] }) },
    },
  )
  const { tools } = await client.listTools()
  expect(tools.map(({ name, outputSchema }) => [name, !!outputSchema])).toEqual([
    ['read', false],
    ['list_allowed_directories', true],
    ['read_result', false],
  ])
  expect(tools[0]).toMatchObject({
    description: 'Reads.',
    annotations: { readOnlyHint: true },
    inputSchema: { properties: { path: { description: 'Where' } } },
  })

  const page = await client.callTool({ name: 'read', arguments: { path } })
  expect(JSON.stringify(page)).not.toContain('line 1999')
  const [, result] = /"result":"(r\d+)"/.exec(page.content[0].text)
  expect(await client.text('read_result', { result, search: 'line 1999' })).toContain('line 1999: all is well')
  for (const name of ['write_file', 'read_text_file'])
    await expect(client.text(name, { path, content: '' })).rejects.toThrow('There is no tool')
  expect(client.stderr).toMatch(/left out: system\.[^]*names elsewhere/)

  root = second
  await client.sendRootsListChanged()
  await expect.poll(() => client.text('list_allowed_directories')).toContain(second)
})

test('several servers are one, with a prefix where names clash, and images pass a policy', async () => {
  const web = await listen(answerMcp)
  const servers = { a: EVERYTHING, b: EVERYTHING, web: { url: web.origin, headers: { authorization: 'me' } } }
  const client = await connect(
    mcp(
      '--variant',
      variantFile({ servers, policy: 'b/get-tiny-image=head:1' }),
      '--policy',
      'a/get-structured-content=pick:humidity',
      '--trust',
    ),
  )
  expect(await client.names()).toEqual(expect.arrayContaining(['a_echo', 'b_echo', 'hello']))
  expect(await client.text('hello')).toBe('hello me')
  expect(client.getInstructions()).toMatch(/^# a\n[^]*\n# b\n/)
  expect(await client.callTool({ name: 'a_get-structured-content', arguments: { location: 'Chicago' } })).toEqual({
    content: [{ type: 'text', text: '82\n[Only chosen fields of the result are shown.]' }],
  })
  expect((await client.callTool({ name: 'b_get-tiny-image' })).content.map(({ type }) => type)).toContain('image')
  expect((await client.getPrompt({ name: 'b_simple-prompt' })).messages).toHaveLength(1)
  const uris = (await client.listResources()).resources.map(({ uri }) => uri)
  expect(new Set(uris).size).toBe(uris.length)
  expect((await client.readResource({ uri: 'demo://resource/dynamic/text/7' })).contents[0].text).toContain(
    'Resource 7',
  )
  web.stop()
})

test.for(['legacy', 'auto'])('a server of the current protocol, to a client in %s mode', async (mode) => {
  const client = await connect(
    mcp('--variant', variantFile({ servers: { modern: MODERN }, policy: 'compact' }), '--trust'),
    {
      versionNegotiation: { mode },
      capabilities: { elicitation: {} },
      handlers: { 'elicitation/create': () => ({ action: 'accept', content: { name: 'Ada' } }) },
    },
  )
  expect(client.getProtocolEra()).toBe(mode === 'auto' ? 'modern' : 'legacy')
  expect(await client.text('greet')).toBe('Hello Ada')

  const cancel = new AbortController()
  await expect(
    client.callTool({ name: 'wait' }, { signal: cancel.signal, onprogress: () => cancel.abort() }),
  ).rejects.toThrow()
  await expect.poll(() => client.text('cancels')).toBe('1')

  if (mode === 'auto') await client.listen({ toolsListChanged: true, resourceSubscriptions: ['note://a'] })
  else await Promise.all([client.subscribeResource({ uri: 'note://a' }), client.setLoggingLevel('info')])
  await client.text('cancels')
  await client.callTool({
    name: 'change',
    ...(mode === 'auto' && { _meta: { 'io.modelcontextprotocol/logLevel': 'info' } }),
  })
  for (const method of ['tools/list_changed', 'resources/updated', 'message'])
    await expect.poll(() => heard(client, method), { message: method }).toHaveLength(1)
  expect(await client.text('added')).toBe('new')

  await expect(client.text('crash')).rejects.toThrow('exited with code 3')
  expect(await client.text('cancels')).toBe('0')
  await client.text('change')
  await expect.poll(() => heard(client, 'resources/updated')).toHaveLength(2)
})

test('a server that cannot start, and a command from a file, are refused in words', async () => {
  await expect(connect(mcp('--mcp', 'no-such-program'))).rejects.toThrow('no-such-program was not found')
  const marker = join(scratchFolder(), 'ran')
  const servers = { s: { command: process.execPath, args: ['-e', 'fs.mkdirSync(process.argv[1])', marker] } }
  const { command, args, env } = mcp('--variant', variantFile({ servers }))
  expect(spawnSync(command, args, { env, input: '', encoding: 'utf8' })).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining('--trust'),
  })
  expect(() => readFileSync(marker)).toThrow('ENOENT')
})

test('deferred tools are announced when found, and a client that ignores that can still call them', async () => {
  const variant = variantFile({ defer: { keep: ['get-env'], limit: 1 }, policy: 'get-tiny-image=compact' })
  const client = await connect(mcp('--mcp', lineOf(EVERYTHING), '--variant', variant))
  expect(client.getServerCapabilities().tools.listChanged).toBe(true)
  expect(await client.names()).toEqual(['get-env', 'search_tools', 'call_tool'])
  const sum = { name: 'get-sum', arguments: { a: 1, b: 2 } }
  expect(await client.callTool(sum)).toMatchObject({ isError: true })
  expect(await client.text('call_tool', sum)).toContain('get-sum is not loaded. Call search_tools')

  const before = heard(client, 'tools/list_changed').length
  expect(await client.text('search_tools', { query: 'sum of numbers' })).toMatch(/"get-sum".*definitions: true/s)
  await expect.poll(() => heard(client, 'tools/list_changed').length).toBeGreaterThan(before)
  expect(await client.text('call_tool', sum)).toContain('is 3')
  expect(await client.text('call_tool', { name: 'call_tool' })).toContain('There is no tool named')
  expect(await client.text('search_tools', { query: 'echo' })).toContain('"parameters"')

  expect(await client.names()).toEqual(['get-env', 'search_tools', 'call_tool', 'get-sum', 'echo'])
  expect(await client.text('echo', { message: 'hi' })).toContain('hi')
  expect(await client.text('search_tools', { query: 'echo' })).not.toContain('"parameters"')
  expect(await client.text('search_tools', { query: 'echo', definitions: true })).toContain('"parameters"')
})

test('a search finds a tool that its server has added since the client last listed', async () => {
  const variant = variantFile({ servers: { modern: MODERN }, defer: { keep: ['change'] } })
  const client = await connect(mcp('--variant', variant, '--trust'))
  await client.text('change')
  await expect.poll(() => heard(client, 'tools/list_changed')).toHaveLength(1)
  expect(await client.text('search_tools', { query: 'added' })).toContain('"found":["added"]')
})

test('calls that are under way together all outlive a forgotten session', async () => {
  const { answer, forget } = forgetfulServer()
  const client = await connect(mcp('--mcp', `${(await loopback(answer)).origin}/mcp`))
  forget()
  expect(await Promise.all([client.text('hello'), client.text('hello')])).toEqual(['hello you', 'hello you'])
})

test('a server that names an attempt’s folder is refused', () => {
  const servers = { files: { command: 'no-such-program', args: ['{dir}'] } }
  const { command, args, env } = mcp('--variant', variantFile({ servers }), '--trust')
  expect(spawnSync(command, args, { env, input: '', encoding: 'utf8' })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('MCP server "files" names {dir}'),
  })
})
