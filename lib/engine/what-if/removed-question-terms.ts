import { type Mark, markFinder, subjectsOf } from '../../policies/marks'
import { answerOf } from '../../trace/answer'
import { textOf } from '../../base/content'
import { type Call, observationOf, type Turn } from '../../trace/run'

/** What the model would have been shown of a call, and in how many iterations. Undefined for no change. */
export type Shown = (call: Call) => { text?: string; sends: number } | undefined

/**
 * The terms of the turn's message that a result held, and that no observation would still show. Checking the answer's
 * figures is not enough: a 4 may stay in the kept part of a table by chance, while the row that it came from is gone.
 */
export function removedQuestionTerms(turn: Turn, shown: Shown): { from: string; marks: Mark[] } | undefined {
  const subjects = subjectsOf(textOf(turn.started.content), answerOf(turn) ?? '')
  if (subjects.length === 0) return undefined
  const find = markFinder(new Set(subjects.map(({ key }) => key)))
  const sources = new Map<string, string>()
  const kept = new Set<string>()
  for (const call of turn.iterations.flatMap(({ calls }) => calls)) {
    const held = find(textOf(observationOf(call) ?? []))
    const { text } = shown(call) ?? {}
    for (const key of held) sources.set(key, call.request.name)
    for (const key of text === undefined ? held : find(text)) kept.add(key)
  }
  const marks = subjects.filter(({ key }) => sources.has(key) && !kept.has(key))
  const from = marks[0] && sources.get(marks[0].key)
  return from === undefined ? undefined : { from, marks: marks.filter(({ key }) => sources.get(key) === from) }
}
