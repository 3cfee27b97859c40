// Free of the test runner, so that the browser tests can use this too.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createRequire } from 'node:module'

export const programOf = (name) =>
  createRequire(import.meta.url).resolve(`@modelcontextprotocol/server-${name}/dist/index.js`)

export const EVERYTHING = { command: process.execPath, args: [programOf('everything')], env: {} }

/** The server would listen on every interface, at a fixed port. */
const onLoopback = (port) => `
  import { Server } from 'node:net'
  const { listen } = Server.prototype
  Server.prototype.listen = function () { return listen.call(this, ${port}, '127.0.0.1', () => process.send(this.address().port)) }`

/** The official server-everything, over `streamableHttp` or `sse`. */
export async function serveEverything(transport, wanted = 0) {
  const args = [
    '--import',
    `data:text/javascript,${encodeURIComponent(onLoopback(wanted))}`,
    programOf('everything'),
    transport,
  ]
  const child = spawn(process.execPath, args, { stdio: ['ignore', 'ignore', 'ignore', 'ipc'] })
  const exited = once(child, 'exit')
  const [port] = await once(child, 'message')
  const stop = async () => void (child.kill('SIGKILL'), await exited)
  return { port, url: `http://127.0.0.1:${port}/${transport === 'sse' ? 'sse' : 'mcp'}`, stop }
}
