import { once } from 'node:events'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { join } from 'node:path'
import { expect, test } from '@playwright/test'
import { runCli, startCli, startServer, temporaryFolder } from '../e2e/support/server'

test('a second start prints the link of the first', async () => {
  const server = await startServer({ env: { TURNSCOPE_TOKEN: 'a+b&c' } })
  expect(server.token).toBe('a+b&c')
  for (const flags of [[], ['--port', String(server.port)]]) {
    const second = await runCli(['--no-open', ...flags], { home: server.home })
    expect(second).toEqual({
      status: 0,
      stdout: `${server.link}\n`,
      stderr: expect.stringContaining('running already'),
    })
  }
  await server.stop()
})

test('two first starts at once agree on the token', async () => {
  const home = temporaryFolder()
  const [one, two] = await Promise.all([startServer({ home }), startServer({ home })])
  expect(one.token).toBe(two.token)
  expect(one.port).not.toBe(two.port)
  await Promise.all([one.stop(), two.stop()])
})

test('a stranger on the port of a killed server is not trusted with the token', async () => {
  const { home, port, token, kill } = await startServer()
  await kill()
  // As after a reboot, when another process has the dead server's id.
  const file = join(home, 'servers', readdirSync(join(home, 'servers'))[0])
  writeFileSync(file, readFileSync(file, 'utf8').replace(/"pid":\d+/, `"pid":${process.pid}`))
  const seen: string[] = []
  const stranger = createServer((request, response) => {
    seen.push(`${request.url} ${request.rawHeaders}`)
    response.end('{"name":"turnscope","ok":true}')
  })
  await once(stranger.listen(port, '127.0.0.1'), 'listening')

  const second = await runCli(['--no-open', '--port', String(port)], { home })
  stranger.close()
  expect(second).toEqual({ status: 2, stdout: '', stderr: expect.stringMatching(/is in use.*--port/) })
  expect(seen).not.toEqual([])
  expect(seen.join()).not.toContain(token)
})

test('it goes on serving after the reader of its log has left', async () => {
  test.skip(process.platform === 'win32', 'Windows cannot send a signal that a process may handle.')
  const logger = join(temporaryFolder(), 'logger.cjs')
  writeFileSync(logger, "process.on('SIGUSR2', () => (process.stderr.write('A line.'), console.log('Logged.')))")
  const env = { NODE_OPTIONS: `--require ${logger}` }
  const { child, line, status, stderr } = startCli(['--no-open', '--port=0'], { env })
  const health = new URL('/api/health', await line())
  await fetch(health)
  child.stderr.destroy()
  await stderr.catch(() => {})
  child.kill('SIGUSR2')
  expect(await line()).toBe('Logged.')
  expect((await fetch(health)).status).toBe(200)
  child.kill('SIGTERM')
  expect(await status).toBe(0)
})

test('a signal ends it cleanly while a request is open', async () => {
  test.skip(process.platform === 'win32', 'Windows cannot send a signal that a process may handle.')
  const server = await startServer()
  const socket = connect(server.port, '127.0.0.1').on('error', () => {})
  await once(socket, 'connect')
  socket.write('GET /api/health HTTP/1.1\r\n')
  expect((await server.stop()).status).toBe(0)
  expect(readdirSync(join(server.home, 'servers'))).toEqual([])
})

test('pages run no inline script but their own, and only static files are compressed', async ({ page }) => {
  const server = await startServer()
  const script = page.waitForResponse(/\/_next\/static\/.*\.js/)
  const headers = (await page.goto(server.link))!.headers()
  expect(headers['content-security-policy']).toContain("connect-src 'self'")
  expect(headers['x-powered-by']).toBeUndefined()

  const ran = await page.evaluate(() => {
    document.head.append(Object.assign(document.createElement('script'), { text: 'window.ran = true' }))
    return 'ran' in window
  })
  expect(ran).toBe(false)

  expect((await script).headers().vary).toContain('Accept-Encoding')
  expect((await fetch(`${server.url}/api/health`)).headers.get('cache-control')).toContain('no-transform')
  await server.stop()
})
