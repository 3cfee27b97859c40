import { z } from 'zod'
import { groupBy } from '../../base/sum'
import { tidy } from '../../cost/prices/cost-of'
import { COURSE } from '../../lessons/course'
import { REVIEW } from '../../lessons/review'
import { type Asked, scoreOf, verdictOn } from '../../lessons/score'
import type { Engine } from '../engine'
import { budgetDay } from '../grants/budget'
import { refreshRollups } from '../runs/refresh-rollups'
import { paidByGroup } from '../runs/spend/report'
import { BY_OWNER, NOTHING_PAID } from '../../trace/listing/spend'
import { peopleIn } from './project-people'
import type { ClassReport, Learner } from './project-schemas'

// The pages write these documents, and the store takes any JSON, so what does not fit counts as not there.
const Question = z.object({ options: z.array(z.string()), answer: z.number() }) satisfies z.ZodType<Asked>
const Lesson = z.object({ title: z.string(), predict: Question, closing: Question })
const Chosen = z.string().optional().catch(undefined)
const Answers = z
  .object({ guess: Chosen, ran: z.boolean().catch(false), closing: Chosen })
  .optional()
  .catch(undefined)
const Progress = z.object({
  lessons: z.record(z.string(), Answers).catch({}),
  review: z.record(z.string(), Chosen).catch({}),
})

type Lessons = { id: string; lesson: z.infer<typeof Lesson> }[]

function progressOf(lessons: Lessons, body: unknown): Pick<Learner, 'lessons' | 'review'> {
  const { lessons: answers = {}, review = {} } = Progress.safeParse(body).data ?? {}
  const begun = lessons.flatMap(({ id, lesson: { predict, closing } }) => {
    const given = Object.hasOwn(answers, id) ? answers[id] : undefined
    if (!given) return []
    const guess = verdictOn(predict, given.guess)
    return [[id, { ran: given.ran, guess, closing: verdictOn(closing, given.closing) }] as const]
  })
  return { lessons: Object.fromEntries(begun), review: scoreOf(REVIEW, review) }
}

const spent = (days: { spentUsd: number }[]) => tidy(days.reduce((sum, { spentUsd }) => sum + spentUsd, 0))

/** Each learner's progress, runs and spend. It makes the same few queries for a class of any size. */
export async function classReport(engine: Engine, now = Date.now()): Promise<ClassReport> {
  const team = await engine.storage.team()
  const store = await engine.storage.project(engine.project)
  const learners = (await peopleIn(engine)).filter(({ role }) => role === 'learner')
  await refreshRollups(engine)
  const [provided, documents, counts, paid, ledger] = await Promise.all([
    store.documents.ofKind('lesson'),
    store.documents.ofKind(
      'progress',
      learners.map(({ id }) => id),
    ),
    store.runsByOwner(),
    paidByGroup(store, { experiments: 'include' }, BY_OWNER).then(({ groups }) => groups),
    team.spend.since(engine.project, ''),
  ])
  const added = provided.flatMap(({ id, body }) => {
    const lesson = Lesson.safeParse(body).data
    return lesson ? { id, lesson } : []
  })
  const lessons = [...COURSE, ...added]
  const progress = new Map(documents.flatMap(({ owner, id, body }) => (id === 'course' ? [[owner, body]] : [])))
  const runs = new Map(counts.map((row) => [row.owner, row]))
  const lent = groupBy(ledger, ({ person }) => person)
  return {
    lessons: lessons.map(({ id, lesson }) => ({ id, title: lesson.title })),
    reviewQuestions: REVIEW.length,
    learners: learners.map(({ id, name }) => {
      const { tokens, usd, unpriced } = paid.get(id) ?? NOTHING_PAID
      const days = lent.get(id) ?? []
      return {
        id,
        name,
        ...progressOf(lessons, progress.get(id)),
        runs: runs.get(id)?.runs ?? 0,
        lastRunAt: runs.get(id)?.lastRunAt ?? null,
        tokens,
        usd,
        unpricedRuns: unpriced,
        lentTodayUsd: spent(days.filter(({ day }) => day === budgetDay(now))),
        lentUsd: spent(days),
      }
    }),
  }
}
