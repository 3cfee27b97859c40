import { sumOf } from '../../base/sum'

/** The rank of the token made of `bytes` from `start` up to `end`, or `NO_TOKEN`. */
export type RankOf = (bytes: Uint8Array, start: number, end: number) => number

/** Higher than any rank. */
export const NO_TOKEN = 0x3fff_ffff

/** One less than a power of two, which is over twice the number of tokens. */
const LAST_SLOT = 0x7_ffff
const MOST_BYTES_PER_CHARACTER = 3

/** FNV-1a. */
function slotOf(bytes: Uint8Array, start: number, end: number): number {
  let hash = 0x811c9dc5 | 0
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (bytes[at] ?? 0), 0x01000193)
  return (hash ^ (hash >>> 16)) & LAST_SLOT
}

const nextSlot = (slot: number) => (slot + 1) & LAST_SLOT

/**
 * A hash table over the bytes of `tokens`, which are in order of rank. A `Map` would need a new string for every look-up,
 * and that is most of what a tokenizer spends its time on.
 */
export function vocabularyOf(tokens: readonly (string | number[])[]): RankOf {
  const all = Buffer.alloc(sumOf(tokens, ({ length }) => length) * MOST_BYTES_PER_CHARACTER)
  const starts = new Int32Array(tokens.length + 1)
  const ranks = new Int32Array(LAST_SLOT + 1).fill(NO_TOKEN)
  tokens.forEach((token, rank) => {
    const start = starts[rank] ?? 0
    if (typeof token !== 'string') all.set(token, start)
    const end = start + (typeof token === 'string' ? all.write(token, start) : token.length)
    starts[rank + 1] = end
    let slot = slotOf(all, start, end)
    while (ranks[slot] !== NO_TOKEN) slot = nextSlot(slot)
    ranks[slot] = rank
  })

  return (bytes, start, end) => {
    for (let slot = slotOf(bytes, start, end); ; slot = nextSlot(slot)) {
      const rank = ranks[slot] ?? NO_TOKEN
      if (rank === NO_TOKEN) return rank
      let own = starts[rank] ?? 0
      if (starts[rank + 1] !== own + end - start) continue
      let at = start
      while (at < end && bytes[at] === all[own++]) at++
      if (at === end) return rank
    }
  }
}
