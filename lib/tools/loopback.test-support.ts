import { onTestFinished } from 'vitest'
import { listen } from './mcp/http-servers.test-support'

/** An HTTP server on loopback for the length of a test. */
export async function loopback(answer) {
  const server = await listen(answer)
  onTestFinished(server.stop)
  return server
}
