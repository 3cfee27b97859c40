import { useMay } from '@/components/api/access-store'
import { SignInLink } from '@/components/setup/team/sign-in-link'
import { listAddress } from '@/components/state/run-filter'
import { Dialog } from '@/components/ui/dialog'
import { Link } from '@/components/ui/link'
import { Section } from '@/components/ui/section'
import { formatUsd, plural } from '@/lib/base/format'
import { type Class, type Learner, STATE_WORDS, stateOf } from './learners'
import { LessonMark } from './lesson-mark'

export function LearnerDialog({
  learner,
  lessons,
  onClose,
}: {
  learner: Learner
  lessons: Class['lessons']
  onClose: () => void
}) {
  const isAdmin = useMay('admin')
  return (
    <Dialog title={learner.name} onClose={onClose}>
      <p className="text-muted">
        <Link href={listAddress({ owner: learner.id })} className="link text-ink">
          {plural(learner.runs, 'run')}
        </Link>
        . On lent keys, {formatUsd(learner.lentTodayUsd)} today and {formatUsd(learner.lentUsd)} in all.
      </p>
      {isAdmin && <SignInLink person={learner} />}
      <Section title="Lessons">
        <ul className="space-y-1">
          {lessons.map(({ id, title }) => {
            const state = stateOf(learner, id)
            const guess = learner.lessons[id]?.guess
            return (
              <li key={id} className="flex items-center gap-2">
                <LessonMark state={state} />
                <span className="min-w-0 flex-1 wrap-anywhere">{title}</span>
                <span className="text-right text-xs text-muted">
                  {guess && `guessed ${guess} · `}
                  {STATE_WORDS[state]}
                </span>
              </li>
            )
          })}
        </ul>
      </Section>
    </Dialog>
  )
}
