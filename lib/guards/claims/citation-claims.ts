import type { Claim } from '../../trace/check'
import { claimFrom, type Source, rangeOfMatch } from './sources'

const CITATION = new RegExp(
  [
    String.raw`(https?://(?:[^\s<>()[\]"'\x60*|]|\([^\s()]{0,100}\)){1,2000})(?<![.,;:!?])`,
    // Not an index, a checkbox, a link's text or a list of values.
    String.raw`(?<![\w\]])\[(\^?\d{1,3}|(?:sources?|ref|doc|cite|see)\b[^[\]\n]{1,120}|[a-z]{2,20}[-_#]?\d{1,6}|[\w/-]{1,100}\.[a-z]{1,5})\](?!\()`,
    String.raw`(?<=\b(?:according to|sources?:|see|per|from|(?:found|stated|defined|described|documented|listed) in) [\x60*"]{0,2})((?:[\w.~-]{0,60}/){0,12}[\w-][\w.-]{1,80}\.[a-z]{1,5}\b)(?::\d{1,6}(?:-\d{1,6})?)?`,
  ].join('|'),
  'gi',
)

/** Reads like a file, but is a product such as Node.js. */
const PRODUCT = /^[A-Z][a-z]+\.js$/

/** Each citation is one search of the context, so an answer with more is checked only this far. */
const MOST_CITATIONS = 200

/** Whether `name` is there and ends there: a cited address is not vouched for by a longer one. */
function names(text: string, name: string): boolean {
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1))
    if (!/^[\w-]/.test(text.charAt(at + name.length))) return true
  return false
}

function nameOf(url: string | undefined, reference: string | undefined, path = ''): string {
  if (url) return url.replace(/^https?:\/\/(?:www\.)?|\/?(?:#.*)?$/gi, '')
  if (reference === undefined) return path.replace(/^\.\//, '')
  return /^\^?\d+$/.test(reference)
    ? `[${reference}]`
    : reference.replace(/^(?:sources?|ref|doc|cite|see)(?::| ) ?(?!\d+$)/i, '')
}

/** The addresses, bracketed references and files that the answer gives as its sources. */
export function citationClaims(answer: string, sources: Source[]): Claim[] {
  const matches = [...answer.matchAll(CITATION)].filter(([text]) => !PRODUCT.test(text)).slice(0, MOST_CITATIONS)
  if (matches.length === 0) return []
  const texts = sources.map(({ seq, text, tool = '' }) => ({
    seq,
    text: `${tool} ${text}`.replaceAll('\\/', '/').toLowerCase(),
  }))
  const footnotes = new Set(answer.match(/(?<=^[ \t*-]{0,4})\[\^?\d{1,3}\]/gm))
  return matches.flatMap((match) => {
    const name = nameOf(match[1], match[2], match[3]).toLowerCase()
    // A footnote that the answer spells out is checked by what it says.
    if (footnotes.has(name)) return []
    const found = texts.filter(({ text }) => names(text, name)).map(({ seq }) => seq)
    return [claimFrom('citation', rangeOfMatch(match), found)]
  })
}
