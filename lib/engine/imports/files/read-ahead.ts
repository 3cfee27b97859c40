import { once } from 'node:events'
import { availableParallelism } from 'node:os'
import { deserialize } from 'node:v8'
import type { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import { startThread } from '../../../base/start-thread'
import { sumOf } from '../../../base/sum'
import { pricesInUse } from '../../../cost/prices/price-list'
import type { ReadOptions, readTrace, TraceFile } from '../../../import/read-trace'
import type { Bundle } from './bundles'
import type { ReaderSettings, Reading } from './reader-entry'

/** In bytes. A thread gives a bundle back whole, so a larger one is better stored as it is read. */
const LARGEST = 30e6
const MOST_AHEAD = 60e6
/** Less is read sooner than a thread starts. */
export const WORTH_A_THREAD = 5e6
/** Storing is left to one thread, which cannot keep up with more. */
const MOST_THREADS = 3

const sizeOf = (bundle: Bundle) => sumOf(bundle, ({ size }) => size)

/** A pipe can be read only once, and a compressed file's size says nothing. */
const suitsThread = (bundle: Bundle) =>
  sizeOf(bundle) <= LARGEST && bundle.every(({ stamp, path }) => stamp && !/\.gz$/i.test(path))

async function replay(reading: Uint8Array, options: ReadOptions = {}): Promise<TraceFile> {
  const { file, found }: Reading = deserialize(reading)
  const { size = 0, signal, onRun, onTraces, onImage, onProgress } = options
  let runs = 0
  for (const each of found) {
    signal?.throwIfAborted()
    if ('image' in each) await onImage?.(each.digest, each.image)
    else {
      await ('run' in each ? onRun?.(each.run, file.format) : onTraces?.(each.traces, file.format))
      onProgress?.({ bytes: size, runs: ++runs })
    }
  }
  return file
}

/**
 * Gives each bundle in its order, while other threads read those after it. `read` stands in for `readTrace`. A bundle that
 * no thread could read has none, and reading it here says why.
 */
export async function* readAhead(
  bundles: Bundle[],
  keys: string[],
): AsyncGenerator<{ bundle: Bundle; read?: typeof readTrace }> {
  const suited = bundles.filter(suitsThread)
  const unread = suited.length > 1 && sumOf(suited, sizeOf) >= WORTH_A_THREAD ? suited.toReversed() : []
  const workerData: ReaderSettings = { keys, prices: pricesInUse() }
  const limit = pLimit(Math.max(1, Math.min(availableParallelism() - 1, MOST_THREADS)))
  const idle: Worker[] = []
  const readings = new Map<Bundle, Promise<Uint8Array | undefined>>()
  let bytesAhead = 0
  let isOver = false

  async function readApart(bundle: Bundle): Promise<Uint8Array | undefined> {
    if (isOver) return undefined
    const thread = idle.pop() ?? startThread('reader', { workerData })
    thread.postMessage(bundle)
    const [reading]: (Uint8Array | undefined)[] = await once(thread, 'message')
    idle.push(thread)
    return reading
  }

  try {
    for (const bundle of bundles) {
      for (let next; bytesAhead < MOST_AHEAD && (next = unread.pop()); bytesAhead += sizeOf(next))
        readings.set(
          next,
          limit(readApart, next).catch(() => undefined),
        )
      const reading = await readings.get(bundle)
      if (readings.delete(bundle)) bytesAhead -= sizeOf(bundle)
      yield { bundle, read: reading && ((_, options) => replay(reading, options)) }
    }
  } finally {
    isOver = true
    await Promise.all(readings.values())
    await Promise.all(idle.map((thread) => thread.terminate()))
  }
}
