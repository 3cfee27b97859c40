/** A page needs a bill at once, and the server must pause while it bills a long run. So billing yields between its steps. */
export type Steps<T> = Generator<void, T>

export function atOnce<T>(steps: Steps<T>): T {
  for (;;) {
    const { done, value } = steps.next()
    if (done) return value
  }
}

const ITEMS_PER_STEP = 200

export function* mapInSteps<T, U>(items: Iterable<T>, map: (item: T) => U): Steps<U[]> {
  const mapped: U[] = []
  for (const item of items) if (mapped.push(map(item)) % ITEMS_PER_STEP === 0) yield
  return mapped
}
