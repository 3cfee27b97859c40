import { existsSync } from 'node:fs'
import { readdir, rm, stat, utimes, writeFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { InputError } from '../../base/input-error'
import type { Engine } from '../../engine/engine'
import { LEASE_MS, RENEW_MS } from '../../engine/lease'
import type { Server } from './connect'
import { ExperimentSender } from './send-experiments'
import { RunSender } from './send-runs'

export const SPOOL_PREFIX = 'spool-'
const POLL_MS = 200

/**
 * A database of one command's own, in which its runs and experiments wait until the server has them. The time of its folder
 * is its lease: once that is old, the next command sends what it holds.
 */
export interface Spool {
  folder: string
  engine: Engine
  runs: RunSender
  experiments: ExperimentSender
  /** Throws unless the server has taken all that was due. */
  send(signal: AbortSignal): Promise<void>
  /** Removes it if all is sent, and resolves to whether that is so. */
  close(): Promise<boolean>
}

const touch = (folder: string) => utimes(folder, new Date(), new Date()).catch(() => {})

/** Says that its command has ended. An old time would not, since closing the database may renew that. */
const leftMark = (folder: string) => join(folder, 'left')

const renewedAt = async (folder: string) => (await stat(folder).catch(() => undefined))?.mtimeMs

/** With `waits`, a lease that is still good is watched until it is renewed or ends, since its command may just have been killed. */
async function isLeft(folder: string, waits: boolean): Promise<boolean> {
  const renewed = await renewedAt(folder)
  if (renewed === undefined) return false
  while (!existsSync(leftMark(folder)) && Date.now() - renewed < LEASE_MS)
    if (!waits || (await delay(POLL_MS).then(() => renewedAt(folder))) !== renewed) return false
  return true
}

export async function openSpool(server: Server, folder: string): Promise<Spool> {
  await touch(folder)
  await rm(leftMark(folder), { force: true })
  const engine = await server.open(folder)
  const heartbeat = setInterval(() => void touch(folder), RENEW_MS).unref()
  const runs = new RunSender(server, engine)
  const experiments = new ExperimentSender(server, engine, basename(folder))
  return {
    folder,
    engine,
    runs,
    experiments,
    async send(signal) {
      await runs.send(signal)
      await experiments.send(signal)
      const [refused] = runs.refused
      if (refused) throw new InputError(`The server did not take run ${refused[0]}. ${refused[1]}`)
    },
    async close() {
      clearInterval(heartbeat)
      await engine.close()
      const isSent = runs.due.size + runs.refused.size + experiments.due.size === 0
      await (isSent ? rm(folder, { recursive: true, force: true }) : writeFile(leftMark(folder), '').catch(() => {}))
      return isSent
    },
  }
}

export interface Leftovers {
  runs: number
  experiments: number
  /** What could not be sent, and why. */
  failures: { folder: string; error: unknown }[]
}

/** Sends what earlier commands left, because the server was down or they were killed. A command with a spool of its
 * `own` waits for no lease, as it will look again. */
export async function sendLeftovers(server: Server, signal: AbortSignal, own?: string): Promise<Leftovers> {
  const sent: Leftovers = { runs: 0, experiments: 0, failures: [] }
  async function sendAll({ engine: { store }, runs, experiments, ...spool }: Spool): Promise<void> {
    const ids = await store.ids({ experiments: 'include' })
    const rows = await store.experiments.rows<{ id: string }>()
    for (const id of ids) runs.due.add(id)
    for (const { head } of rows) experiments.restart(head.id)
    await spool.send(signal).finally(() => spool.close())
    sent.runs += ids.length
    sent.experiments += rows.length
  }
  for (const name of await readdir(server.folder)) {
    const folder = join(server.folder, name)
    if (!name.startsWith(SPOOL_PREFIX) || folder === own || !(await isLeft(folder, own === undefined))) continue
    await openSpool(server, folder)
      .then(sendAll)
      .catch((error: unknown) => sent.failures.push({ folder, error }))
  }
  return sent
}
