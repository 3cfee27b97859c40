import type { Claim } from '../../trace/check'
import type { Turn } from '../../trace/run'
import { citationClaims } from './citation-claims'
import { figureClaims } from './figure-claims'
import { withoutInventedSums } from './invented-sums'
import { sourcesOf } from './sources'
import { toolClaims } from './tool-claims'

const CODE_BLOCK = /```[^]*?(?:```|$)/g
const ADDRESS_OR_FOOTNOTE = /https?:\/\/\S+|\[\^?\d{1,3}\]/g

const blank = (text: string) => ' '.repeat(text.length)

function without(text: string, claims: Claim[]): string {
  const pieces = claims.map(
    ({ start, end }, at) => text.slice(claims[at - 1]?.end ?? 0, start) + ' '.repeat(end - start),
  )
  return pieces.join('') + text.slice(claims.at(-1)?.end ?? 0)
}

/** What an answer states that can be traced, in order. Code blocks state nothing. */
export function findClaims(answer: string, turn: Turn): Claim[] {
  const sources = withoutInventedSums(sourcesOf(turn), turn)
  const prose = answer.replace(CODE_BLOCK, blank)
  const citations = citationClaims(prose, sources)
  const uncited = without(prose, citations)
  const tools = toolClaims(uncited, sources, turn.setup.catalog)
  const rest = without(uncited, tools).replace(ADDRESS_OR_FOOTNOTE, blank)
  return [...citations, ...tools, ...figureClaims(rest, sources, turn.started.seq)].toSorted(
    (a, b) => a.start - b.start,
  )
}
