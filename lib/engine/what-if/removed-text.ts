import { preview } from '../../base/format'
import { type Mark, markFinder, marksOf, subjectsOf } from '../../policies/marks'
import { textOf, valuesIn } from '../../base/content'
import { type Call, type Iteration, observationOf, type Thread, type Turn } from '../../trace/run'
import type { Loss } from '../answer-schemas'
import { answerOf } from '../../trace/answer'

/** What the model would have been shown of a call, and in how many iterations. Undefined for no change. */
export type Shown = (call: Call) => { text?: string; sends: number } | undefined

/**
 * The terms of the turn's message that a result held, and that no observation would still show. Checking the answer's
 * figures is not enough: a 4 may stay in the kept part of a table by chance, while the row that it came from is gone.
 */
function removedQuestionTerms(turn: Turn, shown: Shown): { from: string; marks: Mark[] } | undefined {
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

const MOST_QUOTES = 3

const quotesOf = (marks: Mark[]) => [...new Set(marks.map(({ text }) => preview(text, 60)))].slice(0, MOST_QUOTES)

function usesIn({ calls, reply }: Iteration): { usedBy?: string; marks: Mark[] }[] {
  if (calls.length === 0) return [{ marks: marksOf(textOf(reply?.parts ?? [])) }]
  return calls.map(({ request, requestedArgs }) => ({
    usedBy: request.name,
    marks: valuesIn(requestedArgs).flatMap((value) => marksOf(value, true)),
  }))
}

/** Text is lost if an earlier observation held it, and nothing that would still be in the context does. */
export function lossesIn(thread: Thread, shown: Shown): Loss[] {
  const uses = new Map(
    thread.turns.flatMap((turn) => turn.iterations).map((iteration) => [iteration, usesIn(iteration)]),
  )
  const find = markFinder(new Set([...uses.values()].flat().flatMap(({ marks }) => marks.map(({ key }) => key))))
  const sources = new Map<string, string>()
  /** Mark → the last iteration, counted over all turns, in which the model would see it. */
  const seenUntil = new Map<string, number>()
  const see = (keys: Iterable<string>, until = Infinity) => {
    for (const key of keys) seenUntil.set(key, Math.max(until, seenUntil.get(key) ?? 0))
  }

  const losses: Loss[] = []
  let number = 0
  let tools: unknown
  for (const turn of thread.turns) {
    const { setup, started, pack, iterations } = turn
    const known = losses.length
    for (const text of [setup.system.text, textOf(started.content), textOf(pack?.memories?.content ?? [])])
      see(find(text))
    for (const iteration of iterations) {
      number++
      const decision = iteration.decisions.at(-1)
      if (decision && decision.tools !== tools)
        for (const { name, description, parameters } of decision.tools)
          see(find(JSON.stringify([name, description, parameters])))
      tools = decision?.tools

      for (const { usedBy, marks } of uses.get(iteration) ?? []) {
        const lost = marks.filter(({ key }) => sources.has(key) && (seenUntil.get(key) ?? 0) < number)
        // Phrases overlap one another and the words in them, so one is quoted only where no word will do.
        const words = lost.filter(({ key }) => !key.includes(' '))
        const quotes = quotesOf(words.length > 0 ? words : lost.slice(0, 1))
        const from = lost[0] && sources.get(lost[0].key)
        if (decision && from !== undefined) losses.push({ seq: decision.started.seq, usedBy, from, quotes })
        see(marks.map(({ key }) => key))
      }
      see(find(textOf(iteration.reply?.parts ?? [])))

      for (const call of iteration.calls) {
        const held = find(textOf(observationOf(call) ?? []))
        const { text, sends = Infinity } = shown(call) ?? {}
        for (const key of held) sources.set(key, call.request.name)
        see(text === undefined ? held : find(text), number + sends)
      }
    }
    const last = iterations.at(-1)?.decisions.at(-1)
    const subjects = losses.length === known ? removedQuestionTerms(turn, shown) : undefined
    if (last && subjects)
      losses.push({
        seq: last.started.seq,
        from: subjects.from,
        quotes: quotesOf(subjects.marks.slice(0, 1)),
        asked: true,
      })
  }
  return losses
}
