import { InputError } from '../../base/input-error'
import { accessToken, homeFolder, openHome } from '../../engine/home'
import { isTeam } from '../../engine/team/settings'
import { listen } from '../../net/listen'
import { DEFAULT_PORT } from './app-link'
import { openBrowser } from './open-browser'
import { announce, findRunning, type RunningServer } from './running-server'
import { startApp } from './start-app'
import { buildId } from './web-app'

interface ServeFlags {
  port?: number
  host?: string
  open: boolean
  team?: boolean
  publicUrl?: string
}

/** Resolves once the link is printed; a server started here then keeps the process alive. */
export async function serve(flags: ServeFlags): Promise<void> {
  if (flags.team || isTeam()) return (await import('./serve-team')).serveTeam(flags)
  if (flags.publicUrl !== undefined) throw new InputError('--public-url goes with --team.')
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
  const self = { link, host: asked, port: listening.port, pid: process.pid, buildId: buildId() }
  // Announced before the app loads, so that a second start finds this one.
  await startApp(home, listening, (app) => announce(home, self, app))

  if (!listening.loopback)
    console.error(
      `Warning: other machines can reach Turnscope on ${listening.address}, over unencrypted HTTP. Whoever has the link, or can ` +
        'read the traffic, can see your runs, spend your keys and start programs here. Leave out --host to keep it private.',
    )
  console.error('Turnscope is running. Open this link; Ctrl+C stops it.')
  return link
}

function join(server: RunningServer): string {
  const other = server.buildId === buildId() ? '' : ' It is another build: stop it and start again to use this one.'
  console.error(`Turnscope is running already (process ${server.pid}).${other}`)
  return server.link
}
