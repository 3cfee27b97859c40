import { readFileSync } from 'node:fs'
import type { RequestListener } from 'node:http'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

type CreateNext = (options: { dir: string; hostname: string; port: number }) => {
  prepare(): Promise<void>
  getRequestHandler(): (...args: Parameters<RequestListener>) => Promise<void>
}

/** This module is bundled into dist/cli, beside Next's standalone output in dist/app. */
const dir = fileURLToPath(new URL('../app', import.meta.url))

const readBuilt = (file: string) => readFileSync(join(dir, '.next', file), 'utf8')

export const buildId = (): string => readBuilt('BUILD_ID')

/**
 * Does what Next's generated server.js does, short of owning the socket, the signals and the terminal.
 * Changes the working directory.
 */
export async function loadWebApp(hostname: string, port: number): Promise<RequestListener> {
  const { config }: { config: unknown } = JSON.parse(readBuilt('required-server-files.json'))
  globalThis.turnscopeEnvironment = { ...process.env }
  Object.assign(process.env, { NODE_ENV: 'production', __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(config) })
  globalThis.turnscopeWorkerFile = fileURLToPath(new URL('worker.js', import.meta.url))
  process.chdir(dir)
  const next: CreateNext = createRequire(join(dir, 'server.js'))('next')
  const app = next({ dir, hostname, port })
  // Next has no setting to stop it logging its start-up, and standard output is for the link alone.
  const { log } = console
  console.log = () => {}
  await app.prepare().finally(() => (console.log = log))
  const handle = app.getRequestHandler()
  return (request, response) =>
    void handle(request, response).catch((error: unknown) => {
      console.error(error)
      response.destroy()
    })
}
