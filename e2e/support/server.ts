import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'

interface CliOptions {
  /** The data folder. Default: a new, empty one. */
  home?: string
  env?: Record<string, string>
  cwd?: string
  /** The script to start. Default: this checkout's build. */
  bin?: string
  /** Stands in for a full disk: no file may grow past this many blocks of `ulimit -f`. Not on Windows. */
  maxFileBlocks?: number
}

const BUILT = fileURLToPath(new URL('../../dist/turnscope.js', import.meta.url))
const PERSONAL = /^(TURNSCOPE|CLAUDE|CODEX|GEMINI|PI|XDG)_|_(API_KEY|BASE_URL)$/i
/** It is no address, so a spec that calls every route fetches nothing. */
const OFFLINE = { TURNSCOPE_PRICES_URL: 'none' }

// Data folders outlive their servers, so that a spec can restart one. All is cleared when the worker ends.
const cleanUps: (() => void)[] = []
process.once('exit', () => cleanUps.toReversed().forEach((cleanUp) => cleanUp()))

export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), 'turnscope-'))
  cleanUps.push(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }))
  return folder
}

function launch(args: string[], { home = temporaryFolder(), env, cwd, bin = BUILT, maxFileBlocks }: CliOptions) {
  const inherited = Object.entries(process.env).filter(([name]) => !PERSONAL.test(name))
  const limit = maxFileBlocks ? ['sh', '-c', `ulimit -f ${maxFileBlocks} && exec "$@"`, 'sh'] : []
  const [command, ...words] = [...limit, process.execPath, bin, ...args]
  // The coding agents' folders are looked for under these.
  const person = { HOME: home, USERPROFILE: home, APPDATA: home }
  const child = spawn(command, words, {
    env: {
      ...Object.fromEntries(inherited),
      ...person,
      FORCE_COLOR: undefined,
      TURNSCOPE_HOME: home,
      ...OFFLINE,
      ...env,
    },
    cwd,
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  cleanUps.push(() => child.kill('SIGKILL'))
  const status = once(child, 'exit').then(() => child.exitCode)
  return { child, home, status, stderr: text(child.stderr) }
}

/** A command that goes on, such as `proxy`. */
export function startCli(args: string[], options: CliOptions = {}) {
  const { child, status, stderr } = launch(args, options)
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  return { child, status, stderr, line: async (): Promise<string> => (await lines.next()).value }
}

export async function runCli(args: string[], options: CliOptions = {}) {
  const { child, status, stderr } = launch(args, options)
  return { stdout: await text(child.stdout), stderr: await stderr, status: await status }
}

/** Starts the built app and resolves once it answers. Pass an earlier server's `home` and `port` to restart it. */
export async function startServer({
  port = 0,
  args = [],
  ...options
}: CliOptions & { port?: number; args?: string[] } = {}) {
  const { child, home, status, stderr } = launch(['--no-open', '--port', String(port), ...args], options)
  const [link]: string[] = await Promise.race([
    once(createInterface(child.stdout), 'line'),
    stderr.then((message) => Promise.reject(new Error(`Turnscope ended without a link: ${message}`))),
  ])
  const url = new URL(link)
  const end = (signal: NodeJS.Signals) => async () => {
    child.kill(signal)
    return { status: await status, stderr: await stderr }
  }
  return {
    url: url.origin,
    token: new URLSearchParams(url.hash.slice(1)).get('token')!,
    link,
    home,
    port: Number(url.port),
    pid: child.pid!,
    /** Ends it as Ctrl+C would. */
    stop: end('SIGTERM'),
    /** Ends it as a crash would. */
    kill: end('SIGKILL'),
  }
}

export type TestServer = Awaited<ReturnType<typeof startServer>>
