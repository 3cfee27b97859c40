import { expect, onTestFinished, test, vi } from 'vitest'
import { listen } from '../../net/listen'
import { connect } from './connect'
import { testServer } from './remote.test-support'

async function serving(answer) {
  const { server, origin } = await listen('127.0.0.1', 0)
  onTestFinished(() => server.close().closeAllConnections())
  server.on('request', answer)
  return origin
}

test('a wrong address or token is named', async () => {
  const server = await testServer()
  const page = await serving((_, response) => response.end('<html>Welcome</html>'))
  for (const [address, token, message] of [
    ['turnscope.example.com', 'x', 'must be an address'],
    [server.origin.replace('//', '//me:secret@'), 'x', 'no login in it'],
    [server.origin, '', 'TURNSCOPE_TOKEN must be a token'],
    [page, 'x', 'does not answer as Turnscope does'],
  ]) {
    vi.stubEnv('TURNSCOPE_SERVER', address).stubEnv('TURNSCOPE_TOKEN', token)
    await expect(connect({ mayBeDown: true })).rejects.toThrow(message)
  }
})

test('the token does not follow a redirect', async () => {
  const server = await testServer()
  vi.stubEnv(
    'TURNSCOPE_SERVER',
    await serving((_, response) => response.writeHead(307, { location: `${server.origin}/api/remote` }).end()),
  )
  await expect(connect()).rejects.toThrow(`redirects to ${server.origin}/api/remote, and the token is not sent there`)
  expect(server.requests).toEqual([])
})

test('a server that is down stops a command only if it has never taken this token', async () => {
  const server = await testServer()
  server.fault = 'down'
  await expect(connect({ mayBeDown: true })).rejects.toThrow('Cannot reach the server')
  server.fault = undefined
  const { folder } = await connect()
  server.fault = 'down'
  expect(await connect({ mayBeDown: true })).toMatchObject({ folder })
  expect(server.said()).toContain('Runs wait on this machine')
})
