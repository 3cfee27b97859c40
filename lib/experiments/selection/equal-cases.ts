import stringify from 'safe-stable-stringify'
import { answersOf, type Case } from './case'

/** Without the differences of letter case and spacing that retyping brings. */
export const plainPrompt = (prompt: string): string =>
  prompt.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').trim()

/** All that the model is sent. */
const questionOf = ({ prompt, system, context, catalog }: Case): string =>
  stringify([context ?? plainPrompt(prompt), system, catalog])

/** For each case, the place of the first one that asks the same. Asking again is another sample, and no new evidence. */
export function firstEquals(cases: readonly Case[]): number[] {
  const firsts = new Map<string, number>()
  return cases.map((given, place) => {
    const question = questionOf(given)
    if (!firsts.has(question)) firsts.set(question, place)
    return firsts.get(question) ?? place
  })
}

/** Those of `added` that differ from every case before them, in what they ask or expect. */
export function newCases(held: readonly Case[], added: readonly Case[]): Case[] {
  const keyOf = (given: Case) => stringify([questionOf(given), answersOf(given), given.args])
  const seen = new Set(held.map(keyOf))
  return added.filter((given) => !seen.has(keyOf(given)) && seen.add(keyOf(given)))
}
