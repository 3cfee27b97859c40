import { flatten, holdsAny, standsAlone } from './private-texts'

/** The flattened text, and where in the original each of its characters came from. */
function flattenInPlace(text: string): { flat: string; starts: number[] } {
  const starts: number[] = []
  const pieces: string[] = []
  const known = new Map<string, string>()
  let at = 0
  for (const character of text) {
    const piece = known.get(character) ?? flatten(character)
    known.set(character, piece)
    if (piece && (piece !== ' ' || pieces.at(-1) !== ' ')) {
      pieces.push(piece)
      for (let left = piece.length; left > 0; left--) starts.push(at)
    }
    at += character.length
  }
  return { flat: pieces.join(''), starts }
}

/** Puts `mark` wherever the leak check would find one of the flattened `texts`. */
export function hideTexts(given: string, texts: readonly string[], mark: string): string {
  if (texts.length === 0) return given
  // Many programs write each accented letter in JSON as an escape.
  const text = given.replace(/(?<!\\)\\u(?!00[0-7])([\da-f]{4})/gi, (_, code: string) =>
    String.fromCharCode(Number.parseInt(code, 16)),
  )
  if (!holdsAny(flatten(text), texts)) return given
  const { flat, starts } = flattenInPlace(text)
  const found: [start: number, end: number][] = []
  for (const hidden of texts)
    for (let at = flat.indexOf(hidden); at >= 0; at = flat.indexOf(hidden, at + 1))
      if (standsAlone(flat, at, hidden)) found.push([starts[at] ?? 0, starts[at + hidden.length] ?? text.length])

  let kept = ''
  let done = 0
  for (const [start, end] of found.toSorted(([a], [b]) => a - b)) {
    if (start >= done) kept += text.slice(done, start) + mark
    done = Math.max(done, end)
  }
  return kept + text.slice(done)
}
