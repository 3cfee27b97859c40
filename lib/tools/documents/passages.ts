import type { SampleData } from '../../scenario/sample-data'

export interface DocumentPassage {
  source: string
  /** Where it starts, counting from 1. */
  line: number
  /** The Markdown heading that it falls under. */
  section?: string
  text: string
}

const MAX_CHARACTERS = 1000
/** A long line breaks after a sentence, or else after a word, or else anywhere. */
const PIECE = /.{1,1000}$|.{200,999}[.!?。](?!\w)|.{200,999}\s|.{1,1000}/gsu

/** Cuts a document at its headings, and between paragraphs or lines, into passages of up to 1,000 characters. */
export function splitDocument({ name, text }: SampleData['documents'][number]): DocumentPassage[] {
  const passages: DocumentPassage[] = []
  let section: string | undefined
  let open: DocumentPassage | undefined
  let inCode = false
  for (const [index, line] of text.split(/\r\n?|\n/).entries()) {
    if (line.startsWith('```')) inCode = !inCode
    const heading = inCode ? undefined : /^\uFEFF?#{1,6} +(.{1,200})/.exec(line)?.[1]
    if (heading) section = heading.trim()
    if (heading || (!line.trim() && open && open.text.length > MAX_CHARACTERS / 2)) open = undefined
    for (const piece of line.length > MAX_CHARACTERS ? (line.match(PIECE) ?? []) : [line]) {
      if (open && open.text.length + piece.length < MAX_CHARACTERS) open.text += `\n${piece}`
      else if (piece.trim())
        passages.push((open = { source: name, line: index + 1, ...(section && { section }), text: piece }))
    }
  }
  return passages.map((passage) => ({ ...passage, text: passage.text.trim() }))
}
