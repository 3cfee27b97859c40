import { listAddress } from '@/components/state/run-filter'
import { LinkButton } from '@/components/ui/button'
import { KnownCost } from '@/components/ui/content/known-cost'
import { formatMoment } from '@/components/ui/format-moment'
import { Link } from '@/components/ui/link'
import { LongList } from '@/components/ui/long-list'
import { TableHead } from '@/components/ui/table-head'
import { formatCount, formatUsd, plural } from '@/lib/base/format'
import { type Class, doneBy, isDone, type Learner, STATE_WORDS, stateOf } from './learners'
import { LessonMark } from './lesson-mark'

const WIDE = 'max-xl:hidden'
const MEDIUM = 'max-lg:hidden'
const NARROW = 'max-sm:hidden'
const MARK_PX = 20

function LessonNumbers({ lessons, learners }: Class) {
  return (
    <span className="flex gap-0.5" style={{ width: lessons.length * MARK_PX }}>
      <span className="sr-only">Each lesson</span>
      {lessons.map(({ id, title }, place) => (
        <span
          key={id}
          aria-hidden
          title={`${title}: done by ${learners.filter((learner) => isDone(stateOf(learner, id))).length} of ${learners.length}`}
          className="w-4.5 text-center"
        >
          {place + 1}
        </span>
      ))}
    </span>
  )
}

export function ClassTable({ of, shown, onOpen }: { of: Class; shown: Learner[]; onOpen: (id: string) => void }) {
  const { lessons, reviewQuestions } = of
  return (
    <table
      aria-label="Learners"
      aria-rowcount={shown.length + 1}
      className="data-table whitespace-nowrap max-sm:[&_:is(td,th)]:px-2"
    >
      <TableHead
        headings={[
          'Learner',
          [<LessonNumbers key="" {...of} />, MEDIUM],
          ['Done', 'text-right'],
          ['Review', `text-right ${NARROW}`],
          ['Runs', 'text-right'],
          ['Last run', WIDE],
          ['Lent today', 'text-right'],
          ['Cost in all', `text-right ${NARROW}`],
        ]}
      />
      <LongList as="tbody" items={shown} rowHeight={32} keyOf={({ id }) => id}>
        {(learner, row) => (
          <tr {...row} className="hover:bg-sunken">
            <td className="w-full max-w-0 normal-nums">
              <LinkButton
                aria-haspopup="dialog"
                className="block max-w-full truncate"
                onClick={() => onOpen(learner.id)}
              >
                {learner.name}
              </LinkButton>
            </td>
            <td className={MEDIUM}>
              <span className="flex gap-0.5">
                {lessons.map(({ id, title }) => {
                  const state = stateOf(learner, id)
                  return <LessonMark key={id} state={state} title={`${title}: ${STATE_WORDS[state]}`} />
                })}
              </span>
            </td>
            <td className="text-right">
              {doneBy(learner)} of {lessons.length}
            </td>
            <td className={`text-right ${NARROW}`}>
              {learner.review.answered > 0 ? `${learner.review.right} of ${reviewQuestions} right` : '–'}
            </td>
            <td className="text-right">
              {learner.runs > 0 ? (
                <Link
                  href={listAddress({ owner: learner.id })}
                  aria-label={`${plural(learner.runs, 'run')} of ${learner.name}`}
                  className="link"
                >
                  {formatCount(learner.runs)}
                </Link>
              ) : (
                0
              )}
            </td>
            <td className={`text-muted normal-nums ${WIDE}`}>
              {learner.lastRunAt ? formatMoment(learner.lastRunAt) : '–'}
            </td>
            <td className="text-right">{formatUsd(learner.lentTodayUsd)}</td>
            <td className={`text-right ${NARROW}`}>
              <KnownCost unpricedRuns={learner.unpricedRuns}>{formatUsd(learner.usd)}</KnownCost>
            </td>
          </tr>
        )}
      </LongList>
    </table>
  )
}
