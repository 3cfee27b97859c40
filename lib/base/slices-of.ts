import { setImmediate } from 'node:timers/promises'

/** Lets other requests in between the slices. */
export async function* slicesOf<T>(items: readonly T[], size: number): AsyncGenerator<T[]> {
  for (let start = 0; start < items.length; start += size) {
    await setImmediate()
    yield items.slice(start, start + size)
  }
}
