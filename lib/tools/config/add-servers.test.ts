import fc from 'fast-check'
import { expect, test } from 'vitest'
import { addServers } from './add-servers'
import { serverLineOf, readMcpConfig, serverFrom } from './mcp-config'
import { fill } from './secret-references'

const NOTHING = { held: {}, named: [] }
const EMPTY = { servers: {}, tools: [] }

const api = (host, key, name = 'api') =>
  readMcpConfig(JSON.stringify({ [name]: { url: `https://${host}.example/mcp`, headers: { 'X-Api-Key': key } } }))
const keyOf = (server, secrets) => fill(server.headers['X-Api-Key'], (name) => secrets[name])

test('each server is given its own key, however their names collide and whenever they are added', () => {
  const config = fc.tuple(
    fc.constantFrom('a', 'b'),
    fc.constantFrom('k1', 'k2', 'k3'),
    fc.constantFrom('api', 'API', 'api2'),
  )
  const property = fc.property(fc.array(fc.array(config, { maxLength: 4 }), { maxLength: 4 }), (batches) => {
    let servers = {}
    const held = {}
    const expected = []
    for (const batch of batches) {
      const added = addServers(
        { servers, tools: [] },
        batch.map((given) => api(...given)),
        { held, named: [] },
      )
      servers = added.servers
      Object.assign(held, added.secrets)
      expected.push(...added.names.map((name, index) => [name, ...batch[index]]))
    }
    for (const [name, host, key] of expected)
      expect([servers[name].url, keyOf(servers[name], held)]).toEqual([`https://${host}.example/mcp`, key])
  })
  fc.assert(property, { seed: 4 })
})

test('a name that something else refers to is not given a value', () => {
  const waiting = api('b', '${API_X_API_KEY}', 'other')
  const secretsAfter = (scenario, found, taken = NOTHING) => addServers(scenario, found, taken).secrets
  const moved = { API_X_API_KEY_2: 'k1' }
  expect(secretsAfter({ ...EMPTY, servers: waiting.servers }, [api('a', 'k1')])).toEqual(moved)
  expect(secretsAfter(EMPTY, [api('a', 'k1'), waiting])).toEqual(moved)
  expect(secretsAfter(EMPTY, [api('a', 'k1')], { held: {}, named: ['API_X_API_KEY'] })).toEqual(moved)

  const together = { api: { command: 'a', env: { TOKEN: 'k1' } }, other: { command: 'b', env: { T: '${API_TOKEN}' } } }
  expect(readMcpConfig(JSON.stringify(together)).secrets).toEqual({ API_TOKEN_2: 'k1' })
})

test('pasting a server again adds nothing, and gives back its forgotten secret', () => {
  const { servers } = api('a', 'k1')
  expect(addServers({ ...EMPTY, servers }, [api('a', 'k1')], { held: {}, named: ['API_X_API_KEY'] })).toEqual({
    servers,
    secrets: { API_X_API_KEY: 'k1' },
    names: ['api'],
  })
})

test('a command is read back from the line that is shown for editing', () => {
  const server = {
    command: 'C:\\Program Files\\node.exe',
    args: ['my server.js', '{"a": 1}', "it's", '--x=a b'],
    env: {},
  }
  expect(serverFrom(serverLineOf(server)).server).toEqual(server)
})
