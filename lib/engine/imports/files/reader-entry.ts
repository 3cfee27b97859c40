// The entry of a reader thread. Each message is a bundle. scripts/build-threads.js bundles it.
import { serialize } from 'node:v8'
import { parentPort, workerData } from 'node:worker_threads'
import { type pricesInUse, setPricesInUse } from '../../../cost/prices/price-list'
import type { ImportedRun } from '../../../import/build/build-run'
import type { Trace } from '../../../import/assembler/trace'
import { readTrace, type TraceFile } from '../../../import/read-trace'
import { type Bundle, openBundle } from './bundles'

export interface ReaderSettings {
  keys: string[]
  prices: ReturnType<typeof pricesInUse>
}

/** All that reading a bundle gave, in its order. */
export interface Reading {
  file: TraceFile
  found: ({ run: ImportedRun } | { traces: Trace[] } | { digest: string; image: Uint8Array })[]
}

const { keys, prices }: ReaderSettings = workerData
setPricesInUse(prices)

async function read(bundle: Bundle): Promise<Buffer> {
  const { bytes, ...named } = openBundle(bundle)
  const found: Reading['found'] = []
  const file = await readTrace(bytes, {
    ...named,
    keys,
    onRun: (run) => void found.push({ run }),
    onTraces: async (traces) => void found.push({ traces }),
    onImage: async (digest, image) => void found.push({ digest, image }),
  })
  // As bytes it waits for its turn outside the other thread's heap.
  return serialize({ file, found } satisfies Reading)
}

const answer = (reading?: Buffer) => parentPort?.postMessage(reading)

parentPort?.on('message', (bundle: Bundle) => void read(bundle).then(answer, () => answer()))
