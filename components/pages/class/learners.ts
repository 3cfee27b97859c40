import type { Output } from '@/components/api/call'

export type Class = Output<'GET /api/class'>
export type Learner = Class['learners'][number]
export type LessonState = 'right' | 'wrong' | 'started' | 'none'

/** A lesson is done once its closing question is answered. */
export function stateOf({ lessons }: Learner, lesson: string): LessonState {
  const progress = Object.hasOwn(lessons, lesson) ? lessons[lesson] : undefined
  return progress ? (progress.closing ?? 'started') : 'none'
}

export const isDone = (state: LessonState): boolean => state === 'right' || state === 'wrong'

export const doneBy = (learner: Learner): number =>
  Object.values(learner.lessons).filter(({ closing }) => closing).length

export const STATE_WORDS: Record<LessonState, string> = {
  right: 'done, answered right',
  wrong: 'done, answered wrong',
  started: 'started',
  none: 'not started',
}

export const classRows = ({ lessons, learners }: Class): object[] =>
  learners.map((learner) => ({
    name: learner.name,
    lessonsDone: doneBy(learner),
    reviewAnswered: learner.review.answered,
    reviewRight: learner.review.right,
    runs: learner.runs,
    lastRun: learner.lastRunAt && new Date(learner.lastRunAt).toISOString(),
    costUsd: learner.usd,
    runsWithNoPrice: learner.unpricedRuns,
    lentTodayUsd: learner.lentTodayUsd,
    lentUsd: learner.lentUsd,
    ...Object.fromEntries(
      lessons.map(({ id, title }, place) => [`Lesson ${place + 1}: ${title}`, STATE_WORDS[stateOf(learner, id)]]),
    ),
  }))
