import type { RequestListener } from 'node:http'
import { setTimeout as delay } from 'node:timers/promises'
import { failsOriginCheck, originRefusal } from '../../http/origin-check'
import type { Listening } from '../../net/listen'
import { STOP_SIGNALS } from '../terminal/wait-with-signals'
import { loadWebApp } from './web-app'

declare global {
  /** Set by the web app, whose modules are its own copies and cannot be imported from here. */
  var turnscopeShutdown: (() => Promise<void> | void) | undefined
}

const SHUTDOWN_MS = 2000

/** Serves the app on a socket that is listening. `wrap` is called before the slow part, and early requests wait for the app. */
export async function startApp(
  home: string,
  { server, address, port }: Listening,
  wrap: (app: RequestListener) => RequestListener,
): Promise<void> {
  Object.assign(process.env, { TURNSCOPE_CWD: process.cwd(), TURNSCOPE_HOME: home, TURNSCOPE_HOST: address })
  for (const signal of STOP_SIGNALS) process.on(signal, shutDown)

  const answer = wrap((request, response) => void app.then((handle) => handle(request, response)))
  server.on('request', (request, response) => {
    if (failsOriginCheck(request.headers, request.url))
      response.writeHead(403, { 'content-type': 'application/json' }).end(JSON.stringify(originRefusal()))
    else answer(request, response)
  })
  const app = loadWebApp(address, port)
  await app.catch((error: unknown) => {
    server.close()
    throw error
  })
}

let stopping: Promise<void> | undefined

/** Runs once, though Ctrl+C arrives twice under npm: from the terminal, and passed on. */
function shutDown(): void {
  stopping ??= Promise.race([Promise.resolve().then(() => globalThis.turnscopeShutdown?.()), delay(SHUTDOWN_MS)])
    .catch(console.error)
    .finally(() => process.exit(0))
}
