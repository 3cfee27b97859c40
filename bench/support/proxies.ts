import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { temporaryFolder } from '../../e2e/support/server'
import { root } from '../../scripts/run.js'
import { bytesIn } from './footprint'
import { PEER_ENV } from './peers'

export const claudeTap = process.env.BENCH_CLAUDE_TAP

export interface Contender {
  /** The base URL for Anthropic's API. */
  url: string
  home: string
  cpuMs(): number
  peakBytes(): number
  /** Resolves to the size of its data folder. */
  stop(): Promise<number>
}

async function start(
  [program, ...args]: string[],
  env: object,
  urlIn: (line: string) => string | undefined,
): Promise<Contender> {
  const home = temporaryFolder()
  const child = spawn(program, args, {
    cwd: home,
    env: { ...PEER_ENV, HOME: home, TURNSCOPE_HOME: home, ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  })
  const ended = once(child, 'exit')
  const url = await new Promise<string>((resolve, reject) => {
    for (const input of [child.stdout, child.stderr])
      createInterface(input).on('line', (line) => urlIn(line) && resolve(urlIn(line)!))
    ended.then(() => reject(new Error(`${program} ended before it gave its address.`)), reject)
  })
  const proc = `/proc/${child.pid}`
  const nanoseconds = (task: string) => Number.parseInt(readFileSync(`${proc}/task/${task}/schedstat`, 'utf8'))
  return {
    url,
    home,
    cpuMs: () => readdirSync(`${proc}/task`).reduce((sum, task) => sum + nanoseconds(task), 0) / 1e6,
    peakBytes: () => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`${proc}/status`, 'utf8'))![1]) * 1024,
    stop: () => (child.kill('SIGINT'), ended.then(() => bytesIn(home))),
  }
}

export const startOwnProxy = (upstream: string, ...flags: string[]) =>
  start(
    [process.execPath, join(root, 'dist/turnscope.js'), 'proxy', '--port=0', '--json', ...flags],
    { ANTHROPIC_BASE_URL: upstream },
    (line) => (line.startsWith('{') ? JSON.parse(line).anthropic : undefined),
  )

/** Without its live dashboard, which is another process. */
export const startClaudeTap = (upstream: string) =>
  start(
    [
      claudeTap!,
      '--tap-no-launch',
      '--tap-no-live',
      '--tap-no-open',
      '--tap-host=127.0.0.1',
      `--tap-target=${upstream}`,
    ],
    { PYTHONUNBUFFERED: '1' },
    (line) => /http:\/\/127\.0\.0\.1:\d+/.exec(line.replace(upstream, ''))?.[0],
  )
