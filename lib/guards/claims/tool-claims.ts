import type { Claim } from '../../trace/check'
import { claimFrom, type Source } from './sources'

const MARKS = '[`*"\']{0,3}'
const CREDITS = new RegExp(
  String.raw`\b(?:according to|(?:results?|output|data) (?:from|of)|(?:I|we)(?: have|['’]ve| just)? (?:used|called|ran|queried|checked(?: with)?|asked)|using) (?:the |my |our |your )?${MARKS}$`,
  'i',
)
const REPORTS = new RegExp(
  String.raw`^(?:\([^)]{0,60}\))?${MARKS}(?: tool| function| call)?(?: has)? (?:return(?:ed|s)|sa(?:id|ys)|show(?:ed|s)|g(?:ave|ives)|report(?:ed|s)|found|confirm(?:ed|s)|told|came back|calculated|computed|responded|indicate[ds])\b`,
  'i',
)
const DID_NOT_HAPPEN =
  /\b(?:not|never|without|unable|cannot|tried|try|attempted|instead of|if|once|when|can|could|would|will|shall|should|may|might|recommend|suggest)\b|n['’]t\b|['’]ll\b/i
const WENT_WRONG =
  /\b(?:errors?|fail\w*|unavailable|nothing|no (?:result|answer|data|response)s?|timed? ?out|refused|denied|blocked|offline|broken|(?:it|which) (?:is|was) down|not (?:available|working|allowed|found|respond)|unknown|invalid)\b|(?:did|could|was|is)(?:n['’]t| not)\b/i
const SENTENCE_END = /[.!?](?:\s|$)|\n/
/** How far around a tool's name its sentence is read. */
const REACH = 100

/** Where the answer credits a tool with a result, and does not say that the tool failed. */
export function toolClaims(answer: string, sources: Source[], catalog: readonly { name: string }[]): Claim[] {
  const tools = new Map(catalog.map(({ name }) => [name.toLowerCase(), name]))
  const claims: Claim[] = []
  for (const { 0: word, index: start } of answer.matchAll(/\w[\w.-]{0,127}(?<![.-])/g)) {
    const tool = tools.get(word.toLowerCase())
    if (tool === undefined) continue
    const end = start + word.length
    const before =
      answer
        .slice(Math.max(0, start - REACH), start)
        .split(SENTENCE_END)
        .at(-1) ?? ''
    const after = answer.slice(end, end + REACH).split(SENTENCE_END)[0] ?? ''
    if (!CREDITS.test(before) && !REPORTS.test(after)) continue
    const clause = before.split(/[,;:]/).at(-1) ?? ''
    if (DID_NOT_HAPPEN.test(clause) || WENT_WRONG.test(after)) continue
    // With no figure, "using" is as likely advice, and "returns" a description of the tool.
    if ((/using [^,]*$/i.test(clause) || /^\S*(?: tool| function)? \w+s\b/.test(after)) && !/\d/.test(before + after))
      continue
    const found = sources.filter((source) => source.tool === tool).map(({ seq }) => seq)
    claims.push(claimFrom('tool', { start, end }, found))
  }
  return claims
}
