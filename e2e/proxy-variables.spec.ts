import { apiOf, expect, test } from './support/fixtures'
import { runCli, startServer } from './support/server'
import { begin } from './support/turns'

// The mock is the proxy here: it is asked for the whole address, and answers in the provider's place.
test('the command line and the server send through HTTP_PROXY', async ({ mockProvider }) => {
  const mock = await mockProvider(() => ({ text: 'Hello.' }))
  const env = { http_proxy: new URL(mock.url).origin, no_proxy: 'other.test' }
  const baseUrl = 'http://provider.test/v1'
  const { stdout } = await runCli(['run', 'trip-cost', '--model', 'compatible:m', '--base-url', baseUrl, '--json'], {
    env,
  })
  expect(JSON.parse(stdout).answer).toBe('Hello.')

  const server = await startServer({ env })
  await begin(apiOf(server), 'runs', {
    scenario: { model: { provider: 'compatible', id: 'm', baseUrl } },
    message: 'Hi',
  })
  await expect.poll(() => mock.requests.map(({ path }) => path)).toEqual(Array(2).fill(`${baseUrl}/chat/completions`))
  await server.stop()
})
