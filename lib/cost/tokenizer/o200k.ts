// Counts as gpt-tokenizer does, with its vocabulary and its pattern, but makes no strings and no lists of tokens.
import { loadLibrary } from './load-library'
import { NO_TOKEN, type RankOf, vocabularyOf } from './vocabulary'

/** In bytes. `mergedCount` is quadratic, so a longer piece is left to the library. */
const LONGEST_MERGED = 1000
/** Where each part of the piece begins, and the rank of the token that it would make with the next part. */
const starts = new Int32Array(LONGEST_MERGED + 1)
const ranks = new Int32Array(LONGEST_MERGED + 1)

/** Byte-pair encoding: each byte begins as a part, and the pair of lowest rank is merged until no pair is a token. */
function mergedCount(rankOf: RankOf, bytes: Uint8Array, start: number, end: number): number {
  let parts = end - start
  for (let part = 0; part <= parts; part++) starts[part] = start + part
  for (let part = 0; part < parts - 1; part++) ranks[part] = rankOf(bytes, start + part, start + part + 2)
  while (parts > 1) {
    let best = 0
    for (let part = 1; part < parts - 1; part++) if ((ranks[part] ?? 0) < (ranks[best] ?? 0)) best = part
    if (ranks[best] === NO_TOKEN) break
    for (let part = best + 1; part < parts; part++) {
      starts[part] = starts[part + 1] ?? 0
      ranks[part] = ranks[part + 1] ?? 0
    }
    parts--
    for (let part = Math.max(0, best - 1); part <= best && part < parts - 1; part++)
      ranks[part] = rankOf(bytes, starts[part] ?? 0, starts[part + 2] ?? 0)
  }
  return parts
}

/** Where so many `characters` of UTF-16 end in UTF-8, if they begin at `start`. */
function endOf(bytes: Uint8Array, start: number, characters: number): number {
  let end = start
  for (let left = characters; left > 0; left--) {
    const lead = bytes[end] ?? 0
    end += lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4
    if (lead >= 0xf0) left--
  }
  return end
}

/** Dashes, quotes, currencies, arrows, box drawing and ticks, none of which the pattern tells from any other sign. */
const SIGNS = /[\u2010-\u2027\u2030-\u205e\u20a0-\u20c0\u2190-\u23ff\u2500-\u2775\ufffd]/g
const BEYOND_LATIN_1 = /[\u0100-\uffff]/

/** A text that is cut in the same places. The pattern is four times as quick on a string that V8 holds in single bytes. */
function narrowed(text: string): string {
  const plain = text.replace(SIGNS, '*')
  return BEYOND_LATIN_1.test(plain) ? text : Buffer.from(plain, 'latin1').toString('latin1')
}

function load() {
  const { tokens, split, count } = loadLibrary()
  // A text is first cut into pieces, such as words. No token crosses a cut.
  const piece = new RegExp(split.source, split.flags.replace('g', 'y'))
  return { rankOf: vocabularyOf(tokens), piece, countLong: count }
}

let loaded: ReturnType<typeof load> | undefined

/** A special token in the text is counted as text. */
export function countO200k(text: string): number {
  const { rankOf, piece, countLong } = (loaded ??= load())
  const bytes = Buffer.from(text)
  const isAscii = bytes.length === text.length
  const subject = isAscii ? bytes.toString('latin1') : narrowed(text)
  let count = 0
  piece.lastIndex = 0
  for (let from = 0, start = 0; piece.test(subject); from = piece.lastIndex) {
    const end = isAscii ? piece.lastIndex : endOf(bytes, start, piece.lastIndex - from)
    if (end - start > LONGEST_MERGED) count += countLong(text.slice(from, piece.lastIndex))
    else count += rankOf(bytes, start, end) === NO_TOKEN ? mergedCount(rankOf, bytes, start, end) : 1
    start = end
  }
  return count
}
