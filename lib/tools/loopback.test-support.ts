import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

/** An HTTP server on loopback for the length of a test. It keeps the requests that it was sent. */
export async function loopback(answer) {
  const requests = []
  const server = createServer((incoming, response) => {
    void text(incoming).then((body) => {
      const request = { method: incoming.method, url: incoming.url, headers: incoming.headers, body }
      requests.push(request)
      return answer(request, response)
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const stop = () => {
    server.close()
    server.closeAllConnections()
  }
  onTestFinished(stop)
  return { origin: `http://127.0.0.1:${server.address().port}`, requests, stop }
}

export const sendJson = (response, value, status = 200, headers = {}) =>
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value))
