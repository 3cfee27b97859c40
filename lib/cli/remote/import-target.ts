import { setTimeout as delay } from 'node:timers/promises'
import { z } from 'zod'
import { chunksOf } from '../../base/chunks-of'
import { InputError } from '../../base/input-error'
import { requestContext } from '../../engine/engine'
import { Heads, MOST_IDS } from '../../engine/remote/protocol'
import type { Store } from '../../store/store'
import type { ImportTarget } from '../runs/import'
import { askServer, ServerDownError, unlessDown } from './ask-server'
import { connect, type Server } from './connect'

/** A followed file's run is sent whole when it grows, so a file is taken up at no more than this rate. */
const BYTES_PER_MS = 10_000

/** The heads that are asked for at one moment share a request. */
function headsOn(server: Server): Store['head'] {
  let batch: { ids: string[]; answer: Promise<z.infer<typeof Heads>> } | undefined
  async function ask(ids: string[]) {
    await delay(0)
    if (batch?.ids === ids) batch = undefined
    return askServer(server, { route: 'POST /api/remote/heads', answer: Heads }, { ids })
  }
  return async (id) => {
    if (!batch || batch.ids.length === MOST_IDS) {
      const ids: string[] = []
      batch = { ids, answer: ask(ids) }
    }
    batch.ids.push(id)
    return (await batch.answer).heads[id]
  }
}

const labelsOn =
  (server: Server): Store['annotate'] =>
  async (all, { labels }) => {
    for (const ids of chunksOf(all, MOST_IDS))
      await askServer(server, { route: 'POST /api/remote/labels', answer: z.object({}) }, { ids, labels })
  }

function importerTo(server: Server): NonNullable<ImportTarget['importer']> {
  const restEnds = new Map<string | undefined, number>()
  return async (context, bytes, options = {}) => {
    const { sendTrace } = await import('./send-trace')
    const rest = (restEnds.get(options.name) ?? 0) - performance.now()
    if (rest > 0) await delay(rest, undefined, { signal: options.signal })
    restEnds.set(options.name, performance.now() + (options.size ?? 0) / BYTES_PER_MS)
    return sendTrace(server, context, bytes, options)
  }
}

/** Imports to the server. This machine keeps only which files it has sent. */
export async function importToServer<T>(work: (target: ImportTarget) => Promise<T>, mayBeDown: boolean): Promise<T> {
  const server = await connect({ mayBeDown })
  const engine = await server.open(server.folder)
  const store = { ...engine.store, head: headsOn(server), annotate: labelsOn(server) }
  try {
    // An ingest token is refused here, and not for each file.
    await store.head('').catch(unlessDown)
    return await work({ context: requestContext({ ...engine, store }), importer: importerTo(server), server })
  } catch (error) {
    if (!(error instanceof ServerDownError)) throw error
    throw new InputError(`${error.message} Import again when it is back: what it has stored is not stored twice.`)
  } finally {
    await engine.close()
  }
}
