import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout } from 'node:timers/promises'
import { temporaryFolder } from '../../e2e/support/server'
import { listen } from '../../lib/net/listen'
import { root } from '../../scripts/run.js'
import { bytesIn } from './footprint'
import { PEER_ENV } from './peers'
import { converse } from './proxied-agent'
import { median } from './table'

export const claudeTap = process.env.BENCH_CLAUDE_TAP
export const headroom = process.env.BENCH_HEADROOM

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

/** With its defaults, but offline and without its limit of 60 requests a minute. */
export async function startHeadroom(upstream: string): Promise<Contender> {
  const { server, origin } = await listen('127.0.0.1', 0)
  await new Promise((resolve) => server.close(resolve))
  const flags = [
    `--port=${new URL(origin).port}`,
    `--anthropic-api-url=${upstream}`,
    '--no-telemetry',
    '--no-rate-limit',
  ]
  // Without a tokenizer it cuts nothing. LiteLLM, which it installs, ships the files that it would download.
  const where = "import importlib.util as u; print(u.find_spec('litellm').submodule_search_locations[0], end='')"
  const litellm = execFileSync(join(dirname(headroom!), 'python'), ['-c', where], { encoding: 'utf8' })
  const TIKTOKEN_CACHE_DIR = join(litellm, 'litellm_core_utils/tokenizers')
  const proxy = await start(
    [headroom!, 'proxy', ...flags],
    {
      TIKTOKEN_CACHE_DIR,
      PYTHONUNBUFFERED: '1',
      HEADROOM_OFFLINE: '1',
      HEADROOM_BEACON: 'off',
      HEADROOM_UPDATE_CHECK: 'off',
    },
    (line) => (line.includes(origin) ? origin : undefined),
  )
  // It names its address before it listens there.
  const isUp = () => fetch(`${origin}/livez`).then(Boolean, () => false)
  for (let tries = 0; tries < 600 && !(await isUp()); tries++) await setTimeout(200)
  return proxy
}

/** Until it has done all its work, also what it left for after the last reply. */
export async function settledCpu(proxy: Contender): Promise<number> {
  for (let before = -Infinity; proxy.cpuMs() - before > 5; await setTimeout(400)) before = proxy.cpuMs()
  return proxy.cpuMs()
}

export async function costOf(start: () => Promise<Contender>, work?: (url: string) => Promise<number[]>) {
  const proxy = await start()
  await converse(proxy.url, 10, 2000)
  const before = await settledCpu(proxy)
  const times = (await work?.(proxy.url)) ?? []
  const cpuMs = ((await settledCpu(proxy)) - before) / times.length
  return { cpuMs, firstByteMs: median(times), bytes: await proxy.stop() }
}
