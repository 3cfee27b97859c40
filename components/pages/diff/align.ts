import { diffArrays } from 'diff'
import stringify from 'safe-stable-stringify'
import { layoutInSteps, type Placed } from '@/components/state/run/layout'
import { textOf } from '@/lib/base/content'
import type { Bill } from '@/lib/cost/bill'
import type { Steps } from '@/lib/cost/steps'
import { argsOf } from '@/lib/trace/reply'
import { guardedArgs, observationOf, type Run } from '@/lib/trace/run'
import { checksOf, type Step } from '@/lib/trace/step'

/** Past this many edits, runs have too little in common to search for, and are paired in order. */
const MOST_EDITS = 2000

export interface Side {
  id: string
  run: Run
  bill: Bill
}

export interface Pair {
  a?: Placed
  b?: Placed
  same: boolean
}

/** Steps with equal roles stand side by side. */
function roleOf({ step }: Placed): string {
  const names = 'call' in step ? [step.call] : step.kind === 'decide' ? step.decision.iteration.calls : []
  return [step.turn.thread.depth, step.kind, ...names.map(({ request }) => request.name)].join(' ')
}

/** What happened at a step, without times, ids or token counts. */
export function substanceOf(step: Step): string {
  const checks = checksOf(step).flatMap(({ name, status }) =>
    status === 'passed' || status === 'skipped' || status === 'off' ? [] : `${name}: ${status}`,
  )
  const lines = (...parts: (string | false | null | undefined)[]) => [...parts, ...checks].filter(Boolean).join('\n')
  switch (step.kind) {
    case 'input':
      return lines(textOf(step.turn.started.content))
    case 'pack':
      return lines(textOf(step.turn.pack?.memories?.content ?? []))
    case 'decide': {
      const { ended } = step.decision
      const calls = ended?.parts.map(
        (part) => part.type === 'call' && `${part.name}(${stringify(argsOf(part) ?? part.rawArgs)})`,
      )
      return lines(textOf(ended?.parts ?? []), ...(calls ?? []), ended?.type === 'model-failed' && ended.error.message)
    }
    case 'hosted':
      return lines(step.part.name, step.part.rawArgs, stringify(step.part.result))
    case 'guard':
      return lines(
        stringify(guardedArgs(step.call), null, 2),
        step.call.decided && (step.call.decided.approved ? 'approved' : 'denied'),
      )
    case 'call':
      return lines(stringify(guardedArgs(step.call), null, 2), step.call.attempts[step.attempt]?.ended?.failure)
    case 'observe':
      return lines(step.call.observed?.outcome, textOf(observationOf(step.call) ?? []))
    case 'output':
      return lines()
    case 'stop':
      return lines(step.turn.stopped?.reason)
  }
}

/** The browser holds only the start of a long observation, so its hash decides. */
const hashOf = ({ step }: Placed) => step.kind === 'observe' && step.call.observed?.sha256

const pairOf = (a?: Placed, b?: Placed): Pair => ({
  a,
  b,
  same: !!a && !!b && roleOf(a) === roleOf(b) && hashOf(a) === hashOf(b) && substanceOf(a.step) === substanceOf(b.step),
})

/** Two runs' steps side by side. A step that only one has gets a row of its own, unless the other has one in its place. */
export function* align(first: Run, second: Run): Steps<Pair[]> {
  const { nodes: a } = yield* layoutInSteps(first, () => true)
  const { nodes: b } = yield* layoutInSteps(second, () => true)
  const changes = diffArrays(a.map(roleOf), b.map(roleOf), { maxEditLength: MOST_EDITS }) ?? [
    { count: a.length, added: false, removed: true },
    { count: b.length, added: true, removed: false },
  ]
  const pairs: Pair[] = []
  let atA = 0
  let atB = 0
  let unmatched = 0
  for (const { count, added, removed } of changes) {
    for (let step = 0; step < count; step++) {
      const waiting = added && unmatched > 0 ? pairs.length - unmatched-- : -1
      if (waiting === -1) pairs.push(pairOf(added ? undefined : a[atA++], removed ? undefined : b[atB++]))
      else pairs[waiting] = pairOf(pairs[waiting]?.a, b[atB++])
      yield
    }
    unmatched = removed ? count : 0
  }
  return pairs
}
