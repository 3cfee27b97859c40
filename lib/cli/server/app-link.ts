import { homePath } from '../../engine/home'
import { findRunning } from './running-server'

export const DEFAULT_PORT = 4747

/** A sentence that leads to a page of the app. The link has the token only on a terminal, and never in a log. */
export async function whereToSee(path: string): Promise<string> {
  const [server] = await findRunning(homePath())
  if (!server) return `Start the app with turnscope, and see it at http://127.0.0.1:${DEFAULT_PORT}${path}`
  const { origin, hash } = new URL(server.link)
  return `See it at ${origin}${path}${process.stderr.isTTY ? hash : ''}`
}
