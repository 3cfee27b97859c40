import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { setTimeout } from 'node:timers/promises'
import { firstValue } from '../../e2e/support/cluster'
import { temporaryFolder } from '../../e2e/support/server'
import { freePort } from '../../scripts/free-port.js'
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

/** Phoenix at its defaults, on SQLite unless a PostgreSQL `database` is given, with its telemetry and outside resources off. */
export async function phoenixReceiver(database?: string): Promise<Receiver> {
  const home = temporaryFolder()
  const port = await freePort()
  const env = {
    ...PEER_ENV,
    HOME: temporaryFolder(),
    PHOENIX_WORKING_DIR: home,
    PHOENIX_SQL_DATABASE_URL: database?.replace('postgres:', 'postgresql:'),
    PHOENIX_HOST: '127.0.0.1',
    PHOENIX_PORT: String(port),
    PHOENIX_GRPC_PORT: String(await freePort()),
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
  async function ask(what: 'cpu' | 'spans'): Promise<number> {
    child.stdin.write(`${what}\n`)
    const { value } = await answers.next()
    if (!value) throw new Error(`Phoenix ended: ${log}`)
    return Number(value)
  }
  const spans = async () => (database ? Number(await firstValue(database, 'SELECT count(*) FROM spans')) : ask('spans'))
  return {
    url,
    home,
    headers: {},
    cpuMs: () => ask('cpu'),
    holds: async (load) => (await spans()) === totalsOf(load).spans,
    stop: () => (child.kill(), ended),
  }
}
