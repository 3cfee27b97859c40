import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { InputError } from '../../base/input-error'
import { homePath } from '../../engine/home'
import { findRunning } from './running-server'

export interface OpenApp {
  /** With the access token. */
  link: string
  /** Set if the app was started for this command. */
  stop?: () => Promise<void>
}

async function start(...flags: string[]): Promise<OpenApp | undefined> {
  // Its own process group keeps it from a Ctrl+C that is meant for the agent.
  const child = spawn(process.execPath, [...process.argv.slice(1, 2), '--no-open', ...flags], {
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
    windowsHide: true,
  })
  const ended = once(child, 'exit')
  process.once('exit', () => child.kill())
  for await (const link of createInterface(child.stdout))
    return { link, stop: async () => void (child.kill() && (await ended)) }
  return undefined
}

/** The app that is running for this data folder, or else a new one, on another port if the usual one is taken. */
export async function openApp(): Promise<OpenApp> {
  const [running] = await findRunning(homePath())
  const app = running ?? (await start()) ?? (await start('--port', '0'))
  if (!app) throw new InputError('The app could not be started, so nothing can be held. Run turnscope to see why.')
  return app
}
