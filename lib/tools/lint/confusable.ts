import { groupBy } from '../../base/sum'
import { mapInSteps, type Steps } from '../../cost/steps'
import type { Problem } from './finding'
import { quote, type Subject } from './rule'
import { meaningOf, wordsOf } from './words'

/** A tool is compared with this many others, those that share its rarest words, so that the work stays linear. */
const MOST_COMPARED = 30
const OPENING_WORDS = 40

const ACTIONS = meaningOf(
  wordsOf('get list search create add delete update set start stop open close enable disable post put patch'),
)

const linesOf = (text: string) =>
  text
    .slice(0, 500)
    .split(/[\n|]/)
    .map((line) => line.trim())

/** Leaves out the lines that a generator has put into most of a catalog, unless a description has no others. */
function withoutBoilerplate(tools: Subject[]): (description: string) => string {
  const uses = groupBy(
    tools.flatMap(({ description }) => [...new Set(linesOf(description))]),
    (line) => line,
  )
  const isCommon = (line: string) => (uses.get(line)?.length ?? 0) > Math.max(4, tools.length / 2)
  return (text) =>
    linesOf(text)
      .filter((line) => !isCommon(line))
      .join(' ') || text.slice(0, 500)
}

const profileOf = (tool: Subject, opening: string) => ({
  tool,
  name: meaningOf(tool.nameWords),
  words: meaningOf(wordsOf(opening).slice(0, OPENING_WORDS)),
  sentence: meaningOf(wordsOf(opening.split(/\.\s/, 1)[0] ?? '').slice(0, OPENING_WORDS)),
  args: new Set(tool.args.map(({ words }) => words)),
})
type Profile = ReturnType<typeof profileOf>

const without = (all: Set<string>, others: Set<string>) => [...all].filter((word) => !others.has(word))

/** The share of all their members that both have. */
function overlap(a: Set<string>, b: Set<string>): number {
  let shared = 0
  for (const word of a) if (b.has(word)) shared++
  return shared && shared / (a.size + b.size - shared)
}

const mentions = ({ tool }: Profile, other: Profile) =>
  /[_.-]|[a-z][A-Z]/.test(other.tool.name) &&
  tool.description
    .slice(0, 2000)
    .split(/[^\w.-]|\.(?!\w)/)
    .includes(other.tool.name)

/** The second signal, for two tools that are described alike. */
function likeness(a: Profile, b: Profile): string | undefined {
  const onlyA = without(a.name, b.name)
  const onlyB = without(b.name, a.name)
  if (a.tool.name === b.tool.name || overlap(a.sentence, b.sentence) < 0.5) return undefined
  if (onlyA.some((word) => ACTIONS.has(word)) && onlyB.some((word) => ACTIONS.has(word))) return undefined
  // `get_issue` and `get_label` differ by a word that their descriptions repeat or spell out, which is all that a model needs.
  const explains = (words: string[], own: Profile, other: Profile) =>
    without(own.words, other.words).some((said) =>
      words.some((word) => said === word || (word.length > 2 && said.startsWith(word))),
    )
  if (explains(onlyA, a, b) || explains(onlyB, b, a) || mentions(a, b) || mentions(b, a)) return undefined
  if (overlap(a.name, b.name) >= 1 / 3) return 'names'
  return overlap(a.args, b.args) >= 0.5 ? 'arguments' : undefined
}

/** For each tool, the one that a model would most easily take for it. */
export function* confusable(tools: Subject[]): Steps<(Problem & { tool: string })[]> {
  const openingOf = withoutBoilerplate(tools)
  const profiles = yield* mapInSteps(tools, (tool) => profileOf(tool, openingOf(tool.description)))
  const uses = profiles.flatMap((profile) => [...profile.words].map((word) => ({ word, profile })))
  const users = groupBy(uses, ({ word }) => word)

  const problems = yield* mapInSteps(profiles, (own) => {
    // Where each character counts as a word, any two texts on one subject share most of theirs.
    const least = own.tool.isLatin ? 0.6 : 0.9
    const near = new Set<Profile>()
    for (const sharing of [...own.words].map((word) => users.get(word) ?? []).toSorted((a, b) => a.length - b.length))
      for (const { profile } of sharing.slice(0, MOST_COMPARED - near.size)) if (profile !== own) near.add(profile)
    const alike = [...near]
      .map((other) => ({ other, share: overlap(own.words, other.words) }))
      .filter(({ share }) => share >= least)
      .toSorted((a, b) => b.share - a.share)
    for (const { other, share } of alike) {
      const signal = likeness(own, other)
      if (!signal) continue
      const { name, description } = other.tool
      return {
        tool: own.tool.name,
        message: `A model could take this tool for ${name}: their ${signal} are alike, and their descriptions share ${Math.round(share * 100)}% of their opening words.`,
        evidence: `${quote(own.tool.description)} and ${quote(description)}`,
        fix: `Say what sets them apart, as in "Use this when …. For …, use ${name}.", or keep only one.`,
      }
    }
    return []
  })
  return problems.flat()
}
