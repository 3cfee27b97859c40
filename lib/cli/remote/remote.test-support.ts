import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { onTestFinished, vi } from 'vitest'
import { temporaryFolder } from '../../engine/runs/runs.test-support'
import { dispatch } from '../../http/dispatch'
import { listen } from '../../net/listen'

export const TOKEN = 'the-access-token'

/**
 * The real dispatcher on a port, and this process set up as a command with a data folder of its own. `fault` is `down`, or
 * `deaf` for a server whose answers are lost.
 */
export async function testServer() {
  vi.stubEnv('TURNSCOPE_HOME', temporaryFolder()).stubEnv('TURNSCOPE_TOKEN', TOKEN)
  const { server, origin } = await listen('127.0.0.1', 0)
  const state = { fault: undefined, requests: [] }
  server.on('request', (incoming, outgoing) => void answer(incoming, outgoing))
  async function answer(incoming, outgoing) {
    const { method, url, headers } = incoming
    if (state.fault === 'down') return void incoming.destroy()
    state.requests.push(`${method} ${url}`)
    const body = method === 'GET' ? undefined : Readable.toWeb(incoming)
    const response = await dispatch(new Request(origin + url, { method, headers, body, duplex: 'half' }))
    const bytes = Buffer.from(await response.arrayBuffer())
    if (state.fault === 'deaf') outgoing.destroy()
    else outgoing.writeHead(response.status, Object.fromEntries(response.headers)).end(bytes)
  }
  const notes = []
  vi.spyOn(process.stderr, 'write').mockImplementation((text) => notes.push(text) > 0)
  onTestFinished(async () => {
    server.close().closeAllConnections()
    await globalThis.turnscopeShutdown?.()
    globalThis.turnscopeStorage = undefined
    vi.unstubAllEnvs()
    vi.restoreAllMocks()
  })

  async function api(route, body?, token = process.env.TURNSCOPE_TOKEN) {
    const [method, path] = route.split(' ')
    const headers = { host: '127.0.0.1', authorization: `Bearer ${token}` }
    const sent = body instanceof Buffer ? body : body && JSON.stringify(body)
    return (await dispatch(new Request(origin + path, { method, headers, body: sent }))).json()
  }
  const runs = async (query = '') => (await api(`GET /api/runs?limit=200&${query}`)).runs
  await runs()
  const home = temporaryFolder()
  vi.stubEnv('TURNSCOPE_HOME', home).stubEnv('TURNSCOPE_SERVER', origin)
  const files = () => readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
  /** All that the command's data folder holds. */
  const kept = () =>
    files()
      .map(({ parentPath, name }) => `${join(parentPath, name)}\n${readFileSync(join(parentPath, name), 'latin1')}`)
      .join('\n')
  return Object.assign(state, { origin, api, runs, home, kept, said: () => notes.join('') })
}
