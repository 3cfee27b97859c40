export const sumOf = <T>(items: readonly T[], value: (item: T) => number): number =>
  items.reduce((sum, item) => sum + value(item), 0)

/** Money: one unknown amount makes the sum unknown. */
export const addUsd = (a: number | null, b: number | null): number | null => (a === null || b === null ? null : a + b)

/** Splits a whole number in proportion to the weights, into whole numbers that add up to it. */
export function apportion(total: number, weights: readonly number[]): number[] {
  const sum = sumOf(weights, (weight) => weight)
  let reached = 0
  let given = 0
  return weights.map((weight) => {
    reached += weight
    const share = sum > 0 ? Math.round(total * (reached / sum)) - given : 0
    given += share
    return share
  })
}

export function groupBy<T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, [T, ...T[]]> {
  const groups = new Map<Key, [T, ...T[]]>()
  for (const item of items) {
    const key = keyOf(item)
    if (!groups.get(key)?.push(item)) groups.set(key, [item])
  }
  return groups
}
