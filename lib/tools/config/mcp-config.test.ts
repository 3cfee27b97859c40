import { describe, expect, test } from 'vitest'
import { InputError } from '../../base/input-error'
import { McpServer } from '../../scenario/tool'
import { readMcpConfig, serverFrom } from './mcp-config'
import { fill, serverReferences } from './secret-references'

const entry = '"files": { "command": "npx", "args": ["-y", "files"] }'
const read = (server) => readMcpConfig(JSON.stringify({ mcpServers: { s: server } }))

describe('a configuration', () => {
  test.each([
    `{"mcpServers": {${entry}}, "globalShortcut": ""}`,
    `{"inputs": [], "servers": {${entry}}}`,
    `\uFEFF{\r\n // settings\r\n "editor.tabSize": 2, "mcp": {"servers": {${entry},},}, /* end */ }`,
    `{"mcp.servers": {${entry}}}`,
    `"mcpServers": {${entry}},`,
    `${entry},`,
    '{"command": "npx -y files"}',
  ])('is read from %s', (text) => {
    expect(readMcpConfig(text)).toEqual({
      servers: { files: { command: 'npx', args: ['-y', 'files'], env: {} } },
      secrets: {},
      notes: [],
    })
  })

  test("keeps paths whole, and turns editors' variables into ours", () => {
    const command = 'C:\\Program Files\\nodejs\\node.exe'
    const env = { A: '${env:TOKEN}', B: '${input:api-key}', PORT: 80, LEVEL: '${LEVEL:-info}', GONE: null }
    const { servers, secrets } = read({ type: 'stdio', command, args: ['${workspaceFolder}/a', '${userHome}/b'], env })
    expect(servers.s).toEqual({
      command,
      args: ['./a', '~/b'],
      env: { A: '${TOKEN}', B: '${api_key}', PORT: '80', LEVEL: 'info' },
    })
    expect(serverReferences(McpServer.parse(servers.s))).toEqual(['TOKEN', 'api_key'])
    expect(secrets).toEqual({})
  })

  test('says what it left out', () => {
    const { servers, notes } = readMcpConfig(
      '"off": {"command": "a", "disabled": true}, "on": {"command": "b", "envFile": ".env"}',
    )
    expect(Object.keys(servers)).toEqual(['on'])
    expect(notes).toEqual([expect.stringContaining('"off" is disabled'), expect.stringContaining('envFile')])
  })

  test('keeps two values of one name apart', () => {
    const { secrets } = readMcpConfig(
      '"a-b": {"command": "x", "env": {"KEY": "one"}}, "a b": {"command": "x", "env": {"KEY": "two"}}',
    )
    expect(secrets).toEqual({ A_B_KEY: 'one', A_B_KEY_2: 'two' })
  })

  test.each([
    ['{}', /names no servers/],
    ['{"mcpServers": {"s": {}}}', /"s" has neither/],
    ['{"mcpServers": {"s": {"command": "a", "args": "b"}}}', /"s" has a bad args/],
    ['{"mcpServers": {"s": {"url": "ws://a.test"}}}', /http:\/\/ or https:\/\//],
    ['{"mcpServers": {"s": {"env": {"KEY": horse}}}}', /^(?!.*horse).*not valid JSON/],
  ])('refuses %s', (text, message) => {
    expect(() => readMcpConfig(text)).toThrow(InputError)
    expect(() => readMcpConfig(text)).toThrow(message)
  })
})

describe('secrets', () => {
  const random = 'q8Zr41LmX0pT7vKd92Hs'
  const url = 'https://mcp.a.test/mcp'

  test.each([
    [{ env: { GITHUB_PERSONAL_ACCESS_TOKEN: 'horse' } }, 'horse'],
    [{ env: { PGPASSWORD: '123456' } }, '123456'],
    [{ env: { ANYTHING: random } }, random],
    [{ env: { AWS_SECRET_ACCESS_KEY: `/${random}` } }, `/${random}`],
    [{ env: { DATABASE_URL: 'postgres://ana:h%40rse@db.test/shop' } }, 'h%40rse'],
    [{ env: { DB: 'Server=db.test;User Id=ana;Password=horse;' } }, 'horse'],
    [{ env: { HEADERS: '{"Authorization": "Bearer horse", "Version": "2022-06-28"}' } }, 'horse'],
    [{ args: ['postgresql://postgres:postgres@localhost/shop'] }, 'postgres:postgres'],
    [{ args: ['--api-key', 'horse'] }, 'horse'],
    [{ args: ['--accessToken=horse'] }, 'horse'],
    [{ args: ['run', '-e', 'API_KEY=horse', 'image'] }, 'horse'],
    [{ args: ['mcp-remote', url, '--header', 'Authorization: Bearer horse'] }, 'horse'],
    [{ args: ['--config', '{"apiKey":"horse","region":"eu"}'] }, 'horse'],
    [{ url, headers: { Authorization: 'Bearer horse', 'X-Region': 'eu' } }, 'horse'],
    [{ url: `${url}?profile=work&api_key=horse` }, 'horse'],
    [{ url: `https://mcp.a.test/s/${random}/mcp` }, random],
    [{ url, oauth: { clientId: 'me', clientSecret: 'horse' } }, 'horse'],
  ])('are lifted out of %j, and fill back in', (given, secret) => {
    const server = McpServer.parse('url' in given ? given : { command: 'x', ...given })
    const { servers, secrets } = read(server)
    expect(Object.values(secrets)).toEqual([secret])
    expect(JSON.stringify(servers)).not.toContain(secret)
    expect(JSON.parse(fill(JSON.stringify(servers.s), (name) => secrets[name]))).toEqual(server)
  })

  test('plain settings stay', () => {
    const env = {
      LOG_LEVEL: 'debug',
      MAX_TOKENS: '4096',
      AUTH_MODE: 'oauth',
      USE_AUTH: 'true',
      GOOGLE_APPLICATION_CREDENTIALS: '/home/ana/key.json',
      SSH_KEY: '~/.ssh/id_ed25519',
      DATA: `C:\\Users\\ana\\${random}`,
      MODEL: 'claude-sonnet-4-5-20250929',
      API_URL: 'https://api.a.test/v1?region=eu',
    }
    const args = [
      '-y',
      '@scope/server-filesystem@2025.8.21',
      '--no-auth',
      'docs',
      '-e',
      'GITHUB_TOKEN',
      'ghcr.io/a/b:1',
      '/tmp',
    ]
    expect(read({ command: 'npx', args, env }).secrets).toEqual({})
  })
})

describe('a typed line', () => {
  test.each([
    [
      'npx -y @modelcontextprotocol/server-filesystem@1.2 "my docs"',
      'filesystem',
      'npx',
      ['-y', '@modelcontextprotocol/server-filesystem@1.2', 'my docs'],
    ],
    [
      String.raw`"C:\Program Files\node.exe" C:\new\weather\dist\index.js`,
      'weather',
      'C:\\Program Files\\node.exe',
      ['C:\\new\\weather\\dist\\index.js'],
    ],
    [`uvx mcp-server-git --note='a "b"' $HOME ''`, 'git', 'uvx', ['mcp-server-git', '--note=a "b"', '$HOME', '']],
    ['npx @playwright/mcp@latest', 'playwright', 'npx', ['@playwright/mcp@latest']],
    ['python server.py', 'server', 'python', ['server.py']],
  ])('%s', (line, name, command, args) => {
    expect(serverFrom(line, { headers: ['A: b'] })).toEqual({ name, server: { command, args, env: {} }, secrets: {} })
  })

  test('takes variables, also from in front of the command', () => {
    expect(serverFrom('LEVEL=debug notes', { env: ['TOKEN=a=b', 'PASSED'] })).toEqual({
      name: 'notes',
      server: { command: 'notes', args: [], env: { TOKEN: '${NOTES_TOKEN}', PASSED: '${PASSED}', LEVEL: 'debug' } },
      secrets: { NOTES_TOKEN: 'a=b' },
    })
  })

  test('takes headers, and a login in the address', () => {
    expect(serverFrom(' https://ana:h%40rse@mcp.linear.test/mcp ', { headers: ['X-Team:  a:b'] })).toEqual({
      name: 'linear',
      server: {
        url: 'https://mcp.linear.test/mcp',
        headers: { Authorization: 'Basic ${LINEAR_AUTHORIZATION}', 'X-Team': 'a:b' },
      },
      secrets: { LINEAR_AUTHORIZATION: btoa('ana:h@rse') },
    })
    expect(serverFrom('localhost:3001/mcp')).toMatchObject({
      name: 'local-3001',
      server: { url: 'http://localhost:3001/mcp' },
    })
  })

  test.each([
    ['', {}, /is empty/],
    ['node "a b', {}, /not closed/],
    ['cd a && node b', {}, /no shell/],
    ['https://a.test', { headers: ['Bearer x'] }, /Name: value/],
    ['node a', { env: ['=1'] }, /NAME=VALUE/],
  ])('refuses %j with %j', (line, given, message) => {
    expect(() => serverFrom(line, given)).toThrow(message)
  })
})
