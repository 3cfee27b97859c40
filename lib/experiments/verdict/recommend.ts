import { groupBy } from '../../base/sum'
import type { Answered } from '../attempt'
import { ignoresMessage } from '../command/programs'
import type { CompareExperiment, GradedRun } from '../compare/comparison'
import { acceptableLossOf, type Design, isChecked, taskKeyOf } from '../compare/design'
import { meanOf } from '../statistics'
import { evidenceOf, type Outcome, type Pair } from './evidence'
import { figuresBehind, type Finding, findingOf, moreTasksFor, type Terms } from './finding'

/** What keeps a variant undecided, whatever more tasks might show. */
type Obstacle = 'no-runs' | 'no-success' | 'no-checks' | 'missing-attempts'

export interface Recommendation extends Partial<ReturnType<typeof figuresBehind>> {
  decision: 'ship' | 'do-not-ship' | 'undecided'
  reason: Finding | Obstacle
  /** The distinct tasks that it rests on. */
  tasks: number
  /** How many more would settle it. Null once it is settled, and where no likely number would. */
  moreTasks: number | null
}

type Cost = (ran: GradedRun) => number

/** Tasks that ask the same thing are one piece of evidence. One with no check is none, unless no task has a check. */
function evidenceKeysOf(design: Design): (string | undefined)[] {
  const hasChecks = design.tasks.some((task) => isChecked(design, task))
  const keyOf = ignoresMessage(design) ? () => '' : taskKeyOf
  return design.tasks.map((task) => (hasChecks && !isChecked(design, task) ? undefined : keyOf(task)))
}

function outcomesOf(runs: Answered<GradedRun>[], keys: (string | undefined)[], cost: Cost): Map<unknown, Outcome> {
  const tasks = groupBy(runs, (run) => keys[run.case])
  tasks.delete(undefined)
  const mean = (own: Answered<GradedRun>[], value: Cost) => meanOf(own.map(({ result }) => value(result)))
  return new Map(
    [...tasks].map(([key, own]) => [
      key,
      { success: mean(own, ({ passed }) => Number(passed)), cost: mean(own, cost) },
    ]),
  )
}

function recommend(before: Map<unknown, Outcome>, after: Map<unknown, Outcome>, terms: Terms, hasChecks: boolean) {
  const pairs = [...before].flatMap(([key, was]): Pair[] => {
    const is = after.get(key)
    return is ? [[was, is]] : []
  })
  const figures = pairs.length > 0 ? figuresBehind(pairs, terms) : undefined
  const ending = (reason: Recommendation['reason'], decision: Recommendation['decision'] = 'undecided') => ({
    decision,
    reason,
    tasks: pairs.length,
    moreTasks: reason === 'undecided' ? moreTasksFor(pairs, terms) : null,
    ...figures,
  })
  if (!figures) return ending('no-runs')
  if (figures.success.before + figures.success.after === 0) return ending('no-success')
  const finding = findingOf(evidenceOf(pairs, terms.loss), terms)
  if (finding !== 'ship' && finding !== 'undecided') return ending(finding, 'do-not-ship')
  if (!hasChecks) return ending('no-checks')
  if (finding === 'undecided') return ending(finding)
  // The variant may be why its attempts gave no result, so it must ship even if all of those count as failures.
  const atWorst = [...before].map(([key, was]): Pair => [was, after.get(key) ?? { ...was, success: 0 }])
  return findingOf(evidenceOf(atWorst, terms.loss), terms) === 'ship'
    ? ending('ship', 'ship')
    : ending('missing-attempts')
}

/** One for each variant after the baseline. */
export function recommendationsOf(
  { spec: { design, variants } }: CompareExperiment,
  runs: Answered<GradedRun>[],
  cost: Cost,
): Recommendation[] {
  const keys = evidenceKeysOf(design)
  const inOrder = runs.toSorted((a, b) => a.case - b.case)
  const [baseline = new Map<unknown, Outcome>(), ...others] = variants.map((_, index) =>
    outcomesOf(
      inOrder.filter(({ variant }) => variant === index),
      keys,
      cost,
    ),
  )
  const terms = { loss: acceptableLossOf(design) / 100, comparisons: others.length }
  const hasChecks = design.tasks.some((task) => isChecked(design, task))
  return others.map((outcomes) => recommend(baseline, outcomes, terms, hasChecks))
}

/** Whether the loss of success so far is within the acceptable one, in points. */
export const isTolerable = (found: Recommendation | undefined, acceptableLoss: number): boolean =>
  found?.success !== undefined && (found.success.before - found.success.after) * 100 <= acceptableLoss

/**
 * The variant that the verdict leads with: the cheapest per success of those that ship, or else the undecided one that
 * looks best, or else the first.
 */
export function leaderOf<Judged extends Recommendation>(judged: Judged[], acceptableLoss: number): Judged | undefined {
  const rank = (found: Judged) => {
    if (found.decision !== 'undecided') return found.decision === 'ship' ? 0 : 3
    return isTolerable(found, acceptableLoss) ? 1 : 2
  }
  const ratio = ({ costRatio }: Judged) => costRatio?.value ?? Number.MAX_VALUE
  return judged.toSorted((a, b) => rank(a) - rank(b) || ratio(a) - ratio(b))[0]
}
