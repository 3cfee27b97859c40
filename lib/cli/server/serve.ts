import { setTimeout as delay } from 'node:timers/promises'
import { failsOriginCheck, originRefusal } from '../../http/origin-check'
import { accessToken, homeFolder, openHome } from '../../engine/home'
import { listen, type Listening } from '../../net/listen'
import { DEFAULT_PORT } from './app-link'
import { openBrowser } from './open-browser'
import { announce, findRunning, type RunningServer } from './running-server'
import { buildId, loadWebApp } from './web-app'

declare global {
  /** Set by the web app, whose modules are its own copies and cannot be imported from here. */
  var turnscopeShutdown: (() => Promise<void> | void) | undefined
}

interface ServeFlags {
  port?: number
  host?: string
  open: boolean
}

const SHUTDOWN_MS = 2000

/** Resolves once the link is printed; a server started here then keeps the process alive. */
export async function serve(flags: ServeFlags): Promise<void> {
  const link = await joinOrStart(homeFolder(), flags)
  console.log(link)
  if (flags.open) await openBrowser(link)
}

async function joinOrStart(home: string, { port, host }: ServeFlags): Promise<string> {
  const suits = (server: RunningServer) => (port ?? server.port) === server.port && (!host || host === server.host)
  const running = (await findRunning(home)).find(suits)
  if (running) return join(running)

  const token = accessToken()
  // A damaged or newer database is named here, and not behind a link that leads to nothing but errors.
  const storage = await openHome()
  await storage.project().finally(() => storage.close())
  const asked = host || '127.0.0.1'
  let listening
  try {
    listening = await listen(asked, port ?? DEFAULT_PORT)
  } catch (error) {
    // Of two starts at once, one loses the port to the other.
    const winner = (await findRunning(home)).find(suits)
    if (winner) return join(winner)
    throw error
  }
  const link = `${listening.origin}/#token=${encodeURIComponent(token)}`
  try {
    await start(home, listening, { link, host: asked, port: listening.port, pid: process.pid, buildId: buildId() })
  } catch (error) {
    listening.server.close()
    throw error
  }
  return link
}

function join(server: RunningServer): string {
  const other = server.buildId === buildId() ? '' : ' It is another build: stop it and start again to use this one.'
  console.error(`Turnscope is running already (process ${server.pid}).${other}`)
  return server.link
}

async function start(home: string, { server, address, port, loopback }: Listening, self: RunningServer): Promise<void> {
  Object.assign(process.env, { TURNSCOPE_CWD: process.cwd(), TURNSCOPE_HOME: home, TURNSCOPE_HOST: address })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, shutDown)

  // Announced before the slow part, so that a second start finds this one. Early requests wait for the app.
  const answer = announce(home, self, (request, response) => void app.then((handle) => handle(request, response)))
  server.on('request', (request, response) => {
    if (failsOriginCheck(request.headers, request.url))
      response.writeHead(403, { 'content-type': 'application/json' }).end(JSON.stringify(originRefusal()))
    else answer(request, response)
  })
  const app = loadWebApp(address, port)
  await app

  if (!loopback)
    console.error(
      `Warning: other machines can reach Turnscope on ${address}, over unencrypted HTTP. Whoever has the link, or can ` +
        'read the traffic, can see your runs, spend your keys and start programs here. Leave out --host to keep it private.',
    )
  console.error('Turnscope is running. Open this link; Ctrl+C stops it.')
}

let stopping: Promise<void> | undefined

/** Runs once, though Ctrl+C arrives twice under npm: from the terminal, and passed on. */
function shutDown(): void {
  stopping ??= Promise.race([Promise.resolve().then(() => globalThis.turnscopeShutdown?.()), delay(SHUTDOWN_MS)])
    .catch(console.error)
    .finally(() => process.exit(0))
}
