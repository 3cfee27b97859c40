export interface Piece {
  text: string
  code?: boolean
  definition?: string
}

const escaped = (term: string) => term.replace(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`)

/** A lesson's text as plain pieces, code, and the first use of each term, in the singular or with an s. */
export function splitProse(text: string, terms: Record<string, string>): Piece[] {
  const unused = new Map(Object.entries(terms).map(([term, definition]) => [term.toLowerCase(), definition]))
  const names = [...unused.keys()].toSorted((a, b) => b.length - a.length).map(escaped)
  const term = String.raw`(?<![\p{L}\p{N}_-])(${names.join('|') || '(?!)'})s?(?![\p{L}\p{N}_-])`
  const pieces: Piece[] = []
  let done = 0
  for (const { 0: whole, 1: code, 2: name = '', index } of text.matchAll(new RegExp(`\`([^\`]+)\`|${term}`, 'giu'))) {
    const definition = unused.get(name.toLowerCase())
    unused.delete(name.toLowerCase())
    pieces.push({ text: text.slice(done, index) }, code ? { text: code, code: true } : { text: whole, definition })
    done = index + whole.length
  }
  return [...pieces, { text: text.slice(done) }].filter((piece) => piece.text)
}
