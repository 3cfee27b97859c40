import { formatCount, plural } from '../base/format'

export interface Head {
  text: string
  /** Of `text`, by the counter that was handed in. */
  tokens: number
  /** How many characters of the original it holds. */
  kept: number
}

/** More than nearly any text has, so that a text within the limit is counted once. */
const CHARACTERS_PER_TOKEN = 8
/** Longer than the note, so that a text shorter than the note is seen whole. */
const SHORTEST_PROBE = 256
const MOST_GUESSES = 12

const graphemes = new Intl.Segmenter()

function countLines(text: string): number {
  let lines = text === '' || text.endsWith('\n') ? 0 : 1
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines++
  return lines
}

/** The last line end up to `end`, unless that would give up half of the text; then the last whole character. */
export function cutPoint(text: string, end: number): number {
  if (end <= 0) return 0
  const lineEnd = text.lastIndexOf('\n', end - 1) + 1
  if (lineEnd > end / 2) return lineEnd
  const from = Math.max(0, end - 256)
  return from + (graphemes.segment(text.slice(from, end + 2)).containing(end - from)?.index ?? 0)
}

export const withNote = (shown: string, note: string): string =>
  `${shown}${shown === '' || shown.endsWith('\n') ? '' : '\n'}${note}`

function note(text: string, lines: number, kept: number): string {
  const shown =
    text[kept - 1] === '\n'
      ? `${formatCount(countLines(text.slice(0, kept)))} of ${plural(lines, 'line')}`
      : `${formatCount(kept)} of ${plural(text.length, 'character')}`
  return `[Trimmed: only the first ${shown} are shown. Ask for a smaller part to see the rest.]`
}

/**
 * The `head` observation policy: as much of the start of a text as fits in `limit` tokens, together with a note on what
 * is missing and whatever `wrap` puts around the kept text. Where not even those fit, they are all that is returned,
 * unless the whole text is no longer.
 */
export function head(
  text: string,
  limit: number,
  count: (text: string) => number,
  wrap: (kept: string) => string = (kept) => kept,
  guesses = MOST_GUESSES,
): Head {
  const counted = (shown: string, kept: number): Head => ({ text: shown, tokens: count(shown), kept })
  const start = (size: number) => counted(wrap(text.slice(0, size)), Math.min(size, text.length))

  let over = start(Math.max(SHORTEST_PROBE, limit * CHARACTERS_PER_TOKEN))
  while (over.tokens <= limit && over.kept < text.length) over = start(over.kept * 2)
  if (over.tokens <= limit) return over

  const lines = countLines(text)
  const cutAt = (kept: number) => counted(withNote(wrap(text.slice(0, kept)), note(text, lines, kept)), kept)
  let fits = cutAt(0)
  if (over.kept === text.length && over.tokens <= fits.tokens) return over

  for (let guess = 0; guess < guesses && fits.tokens < limit * 0.995; guess++) {
    // In proportion first. Halving follows, for text whose tokens are spread unevenly.
    const share = guess < 4 ? (limit - fits.tokens) / (over.tokens + 1 - fits.tokens) : 0.5
    const end = fits.kept + Math.floor((over.kept - fits.kept) * share)
    const kept = cutPoint(text, end)
    if (kept <= fits.kept) continue
    const tried = cutAt(kept)
    if (tried.tokens <= limit) fits = tried
    else over = tried
  }
  return fits
}
