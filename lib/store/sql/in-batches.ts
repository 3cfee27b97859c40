/** What a caller waits for. */
export interface Waiting<Result> {
  resolve(result: Result): void
  reject(error: unknown): void
}

/**
 * Group commit: what arrives while a batch is being written waits, and shares the next transactions. `sizeOf` says how many
 * of the first that wait may go together. `write` settles each of its batch, and does not throw.
 */
export function inBatches<Item>(
  sizeOf: (waiting: readonly Item[]) => number,
  write: (batch: Item[]) => Promise<void>,
): (item: Item) => void {
  const waiting: Item[] = []
  let isBusy = false

  async function drain(): Promise<void> {
    isBusy = true
    while (waiting.length > 0) await write(waiting.splice(0, sizeOf(waiting)))
    isBusy = false
  }

  return (item) => {
    waiting.push(item)
    if (!isBusy) void drain()
  }
}
