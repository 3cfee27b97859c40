import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { type AddressInfo, createServer } from 'node:net'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout } from 'node:timers/promises'
import { temporaryFolder } from '../../e2e/support/server'
import { root } from '../../scripts/run.js'
import { totalsOf } from './otlp-loads'
import { PEER_ENV } from './peers'
import type { Receiver } from './receivers'

/** Phoenix listens for gRPC on every interface, so it is started only for someone who names its Python. */
const python = process.env.BENCH_PHOENIX_PYTHON ?? ''

/** Undefined where Python or Phoenix is lacking. */
export function phoenixVersion(): string | undefined {
  if (!python) return undefined
  const script = 'from importlib.metadata import version; print(version("arize-phoenix"))'
  const { status, stdout } = spawnSync(python, ['-c', script], { encoding: 'utf8' })
  return status === 0 ? stdout.trim() : undefined
}

async function freePort(): Promise<string> {
  const listener = createServer().listen(0, '127.0.0.1')
  await once(listener, 'listening')
  const { port } = listener.address() as AddressInfo
  await once(listener.close(), 'close')
  return String(port)
}

/** Phoenix at its defaults, on SQLite, with its telemetry and outside resources off. */
export async function phoenixReceiver(): Promise<Receiver> {
  const [home, port] = [temporaryFolder(), await freePort()]
  const env = {
    ...PEER_ENV,
    HOME: temporaryFolder(),
    PHOENIX_WORKING_DIR: home,
    PHOENIX_HOST: '127.0.0.1',
    PHOENIX_PORT: port,
    PHOENIX_GRPC_PORT: await freePort(),
    PHOENIX_TELEMETRY_ENABLED: 'false',
    PHOENIX_ALLOW_EXTERNAL_RESOURCES: 'false',
  }
  const child = spawn(python, [join(root, 'bench/peers/phoenix/serve.py')], { env })
  let log = ''
  child.stderr.on('data', (text) => (log = (log + text).slice(-2000)))
  const ended = once(child, 'exit')
  const url = `http://127.0.0.1:${port}`
  while (!(await fetch(`${url}/healthz`).catch(() => undefined))?.ok) {
    if (child.exitCode !== null || child.signalCode) throw new Error(`Phoenix did not start: ${log}`)
    await setTimeout(500)
  }

  const answers = createInterface(child.stdout)[Symbol.asyncIterator]()
  async function state(): Promise<{ cpuMs: number; spans: number }> {
    child.stdin.write('?\n')
    const { value } = await answers.next()
    if (!value) throw new Error(`Phoenix ended: ${log}`)
    return JSON.parse(value)
  }
  return {
    url,
    home,
    headers: {},
    cpuMs: async () => (await state()).cpuMs,
    holds: async (load) => (await state()).spans === totalsOf(load).spans,
    stop: () => (child.kill(), ended),
  }
}
