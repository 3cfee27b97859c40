import { mkdtemp } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { messageOf } from '../../base/input-error'
import type { Engine } from '../../engine/engine'
import { warn } from '../terminal/printed'
import { ServerDownError } from './ask-server'
import { connect, type Server } from './connect'
import { REPLACED, replacedRuns } from './send-runs'
import { openSpool, sendLeftovers, type Spool, SPOOL_PREFIX } from './spool'
import { watchedStore } from './watched-store'

const SEND_EVERY_MS = 250
const RETRY_MS = 1000
/** Prices are fetched, leftovers sent and old runs removed this often. */
const TIDY_EVERY_MS = 60_000
/** A run stays in the spool this long after it was last sent, for its conversation to go on. */
const KEPT_MS = 3_600_000
/** A server that fails for this long is reported. */
const PATIENCE_MS = 3000
/** For sending all that is due: while the command runs, and at its end. */
const SEND_MS = 300_000
const LAST_SEND_MS = 20_000

export interface RemoteEngine extends Engine {
  server: Server
  /** The spool's store. What is written through it is not sent. */
  unwatched: Engine['store']
  /** Settles once what earlier commands left has been tried. */
  caughtUp: Promise<void>
}

const unsentWords = (folder: string, error: unknown): string =>
  `${messageOf(error)} What it lacks is kept in ${folder}. The next record, proxy or compare sends it, as does: turnscope send`

/** Sends until `stop`. No failure reaches the command, since all stays in the spool. */
async function keepSending(server: Server, spool: Spool, stop: AbortSignal, cut: AbortSignal): Promise<void> {
  let failure: { since: number; isTold: boolean } | undefined
  let tidiedAt = Date.now()
  while (await delay(failure ? RETRY_MS : SEND_EVERY_MS, true, { signal: stop }).catch(() => false)) {
    const late = new AbortController()
    const { signal } = late
    const abort = () => late.abort()
    const timer = setTimeout(abort, SEND_MS)
    cut.addEventListener('abort', abort)
    try {
      await spool.send(signal)
      if (failure?.isTold) warn('the server has all that waited.')
      failure = undefined
    } catch (error) {
      failure ??= { since: Date.now(), isTold: false }
      if (!failure.isTold && Date.now() - failure.since >= PATIENCE_MS) {
        failure.isTold = true
        warn(`${messageOf(error)} Runs wait in ${spool.folder}, and are sent when that is mended.`)
      }
    }
    if (Date.now() - tidiedAt > TIDY_EVERY_MS) {
      tidiedAt = Date.now()
      await tidy(server, spool, signal).catch(() => {})
    }
    clearTimeout(timer)
    cut.removeEventListener('abort', abort)
  }
}

async function tidy(server: Server, { engine, runs, folder }: Spool, signal: AbortSignal): Promise<void> {
  // An experiment reads an attempt's runs when that has ended.
  const settled = engine.experiments.size > 0 ? [] : runs.takeSettled(Date.now() - KEPT_MS)
  if (settled.length > 0) await engine.store.deleteRuns(settled)
  const replaced = await replacedRuns(engine.store)
  for (const id of settled) if (replaced.has(id)) await engine.store.documents.put({ kind: REPLACED, id, body: null })
  await server.refreshPrices(signal)
  await sendLeftovers(server, signal, folder)
}

/** Resolves to why not all was sent. A server that is restarting gets a second try. */
async function sendLast(spool: Spool, signal: AbortSignal, tries = 2): Promise<unknown> {
  const error = await spool.send(signal).catch((error: unknown) => error)
  if (!(error instanceof ServerDownError) || tries === 1 || signal.aborted) return error
  await delay(RETRY_MS)
  return sendLast(spool, signal, tries - 1)
}

/** An engine whose runs and experiments go to the server as they are made. Closing it sends the rest. */
export async function openRemoteEngine(): Promise<RemoteEngine> {
  const server = await connect({ mayBeDown: true })
  const lasting = await server.open(server.folder)
  const spool = await openSpool(server, await mkdtemp(join(server.folder, SPOOL_PREFIX)))
  const { engine, runs, experiments, folder } = spool
  const stop = new AbortController()
  const cut = new AbortController()
  const caughtUp = sendLeftovers(server, cut.signal, folder).then(({ failures }) => {
    for (const { folder, error } of failures) if (!(error instanceof ServerDownError)) warn(unsentWords(folder, error))
  })
  const sending = keepSending(server, spool, stop.signal, cut.signal)
  return {
    ...engine,
    // The proxy's edits must be repeated in later launches too.
    store: { ...watchedStore(engine.store, runs, experiments), edits: lasting.store.edits },
    server,
    unwatched: engine.store,
    caughtUp,
    async close() {
      stop.abort()
      const timer = setTimeout(() => cut.abort(), LAST_SEND_MS)
      await Promise.all([sending, caughtUp])
      const error = await sendLast(spool, cut.signal)
      clearTimeout(timer)
      await lasting.close()
      if (!(await spool.close())) warn(unsentWords(folder, error ?? 'The server has not taken all.'))
    },
  }
}
