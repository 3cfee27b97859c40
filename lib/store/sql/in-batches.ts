import { pause } from '../../base/pause'

/** What a caller waits for. */
export interface Waiting<Result> {
  resolve(result: Result): void
  reject(error: unknown): void
}

/**
 * Group commit: what arrives while a batch is being written waits, and shares the next transactions. `sizeOf` says how many
 * of the first that wait may go together. `write` settles each of its batch, and does not throw. With `lingers`, a
 * batch that has room is held for as long as each turn of the event loop adds to it.
 */
export function inBatches<Item>(
  sizeOf: (waiting: readonly Item[]) => number,
  write: (batch: Item[]) => Promise<void>,
  { lingers = false } = {},
): (item: Item) => void {
  const waiting: Item[] = []
  let isBusy = false

  async function linger(): Promise<void> {
    for (let seen = 0; seen < waiting.length && sizeOf(waiting) === waiting.length; await pause(0))
      seen = waiting.length
  }

  async function drain(): Promise<void> {
    isBusy = true
    while (waiting.length > 0) {
      if (lingers) await linger()
      await write(waiting.splice(0, sizeOf(waiting)))
    }
    isBusy = false
  }

  return (item) => {
    waiting.push(item)
    if (!isBusy) void drain()
  }
}
