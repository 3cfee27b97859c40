import type { Claim } from '../../trace/check'
import { derive, MOST_OPERANDS, type Operand } from './derive'
import { type AmountFigure, type Figure, readFigures, readNumberWords } from './read-figures'
import { figuresIn } from './source-figures'
import { claimFrom, type Source } from './sources'

/** At most this many of an answer's figures are checked for a derivation. */
const MOST_DERIVATIONS = 500

const LIST_NUMBER =
  /^[ \t>#*|(-]{0,12}\d{1,3}(?:\.\d{1,2}){0,3}[.)](?=[\s*])|^#{1,6} \d[\d.]{0,8}|\b(?:step|option|part) \d\d?\b|\(\d\)/gim
const HEDGE = /(?:about|around|roughly|approximately|approx\.|nearly|almost|over|under|[~≈])[\s*$€£]*$/i

/** Names such as "H2O" and "GPT-4" have too few digits to be ids. */
const isClaim = (figure: Figure, text: string): boolean =>
  figure.type === 'amount' || !/^[A-Za-z]+[_-]?\d/.test(text) || text.replace(/\D/g, '').length >= 3

const operandsOf = (source: Source): Operand[] =>
  figuresIn(source).numbers.map((number) => ({ sources: [source.seq], ...number }))

/** The first distinct operands, latest source first. */
function latestOperands(sources: Source[]): Operand[] {
  let operands: Operand[] = []
  for (const source of sources.toReversed()) {
    operands = distinct([...operands, ...operandsOf(source)])
    if (operands.length >= MOST_OPERANDS) break
  }
  return operands.slice(0, MOST_OPERANDS)
}

/** Each value once, in the order given. */
function distinct(operands: Operand[]): Operand[] {
  const first = new Map<number, Operand>()
  for (const operand of operands)
    if (operand.value !== 0 && !first.has(operand.value)) first.set(operand.value, operand)
  return [...first.values()]
}

/** The answer's numbers, dates, times and ids. `message` is the sequence number of the turn's message. */
export function figureClaims(answer: string, sources: Source[], message: number): Claim[] {
  const prose = answer.replace(LIST_NUMBER, (number) => ' '.repeat(number.length))
  const figures = [...readFigures(prose)].filter((figure) => isClaim(figure, prose.slice(figure.start, figure.end)))
  if (figures.length === 0) return []
  const asked = sources.filter(({ seq }) => seq === message).flatMap(operandsOf)
  let given: Operand[] | undefined

  const entries = figures.map((figure) => {
    const key = figure.type === 'amount' ? figure.value : (figure.keys[0] ?? '')
    const found = sources.filter((source) => figuresIn(source).keys.has(key)).map(({ seq }) => seq)
    return { figure, claim: claimFrom('figure', figure, found) }
  })
  const stated = (from: number, to: number): Operand[] =>
    entries
      .slice(Math.max(0, from), to)
      .flatMap(({ figure, claim }) =>
        figure.type === 'amount' && claim.status !== 'ungrounded'
          ? [{ value: figure.value, percent: figure.percent, sources: claim.sources }]
          : [],
      )

  function derived(figure: AmountFigure, at: number): Claim | undefined {
    const before = stated(at - 12, at).toReversed()
    const after = stated(at + 1, at + 5)
    const worded = readNumberWords(prose.slice(Math.max(0, figure.start - 60), figure.start))
      .filter((value) => value > 1)
      .map((value) => ({ value, percent: false, sources: [] }))
    given ??= latestOperands(sources)
    const likeliest = [...before.slice(0, 2), ...after.slice(0, 2), ...asked, ...worded, ...before, ...after, ...given]
    const hedged = HEDGE.test(prose.slice(Math.max(0, figure.start - 20), figure.start))
    const derivation = derive(figure, distinct(likeliest), before, hedged)
    const from = derivation?.operands.flatMap((operand) => operand.sources) ?? []
    if (!derivation || from.length === 0) return undefined
    return { ...claimFrom('figure', figure, from), status: 'derived', derivation: derivation.text }
  }

  const known = new Map<number, Claim>()
  let searches = 0
  for (const [at, entry] of entries.entries()) {
    const { figure, claim } = entry
    if (figure.type !== 'amount' || claim.status !== 'ungrounded') continue
    const same = known.get(figure.value) ?? (searches++ < MOST_DERIVATIONS ? derived(figure, at) : undefined)
    if (!same) continue
    known.set(figure.value, same)
    entry.claim = { ...same, start: figure.start, end: figure.end }
  }
  return entries.map(({ claim }) => claim)
}
