import { Check, Download, FolderOpen, Trash2 } from 'lucide-react'
import { useRouter } from 'next/navigation'
import type { ReactNode } from 'react'
import { useCaller } from '@/components/api/access-store'
import { useAction } from '@/components/api/use-action'
import { updateProgress, useProgress } from '@/components/state/lesson-progress'
import { addLesson, downloadLesson, lessonAddress, removeLesson, useOwnLessons } from '@/components/state/own-lessons'
import { useMayDelete } from '@/components/state/use-may-delete'
import { Button, IconButton } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { ConfirmButton } from '@/components/ui/confirm-button'
import { FileButton } from '@/components/ui/files'
import { Link } from '@/components/ui/link'
import { Notice } from '@/components/ui/notice'
import type { Course } from '@/lib/engine/setup/lessons'
import type { LessonEntry } from '@/lib/lessons/course'
import { scoreOf } from '@/lib/lessons/score'
import { REVIEW_ID } from './review'

interface RowProps {
  id: string
  title: string
  summary?: string
  mark: ReactNode
  state?: 'started' | 'done'
  children?: ReactNode
}

const Row = ({ id, title, summary, mark, state, children }: RowProps) => (
  <li className="relative flex items-center gap-3 py-2 pr-2 pl-3 hover:bg-sunken">
    <span
      aria-hidden
      className={`grid size-6.5 shrink-0 place-items-center rounded-full text-xs font-semibold ${state === 'done' ? 'bg-good/10 text-good' : 'bg-raised text-muted'}`}
    >
      {state === 'done' ? <Check size={14} /> : mark}
    </span>
    <div className="min-w-0 flex-1 wrap-anywhere">
      <Link href={lessonAddress(id)} className="font-medium after:absolute after:inset-0">
        {title}
      </Link>
      <p className="text-muted">{summary}</p>
    </div>
    {state && <Chip tone={state === 'done' ? 'good' : 'info'}>{state}</Chip>}
    <div className="relative w-6.5 shrink-0">{children}</div>
  </li>
)

const LIST = 'divide-y overflow-hidden rounded-xl border'

export function LessonList({ course: { lessons, review } }: { course: Course }) {
  const progress = useProgress()
  const own = useOwnLessons()
  const mayRemove = useMayDelete('lesson', own.length)
  const caller = useCaller()
  const isForAll = caller && caller.role !== 'learner'
  const router = useRouter()
  const { error, attempt } = useAction()
  const stateOf = ({ id, lesson }: LessonEntry): RowProps['state'] => {
    const { closing = '' } = progress.lessons[id] ?? {}
    return lesson.closing.options.includes(closing) ? 'done' : progress.lessons[id] && 'started'
  }
  const rowOf = (entry: LessonEntry) => ({
    id: entry.id,
    title: entry.lesson.title,
    summary: entry.lesson.summary,
    state: stateOf(entry),
  })
  const left = lessons.filter((entry) => stateOf(entry) !== 'done')
  const isBegun = Object.keys({ ...progress.lessons, ...progress.review }).length > 0
  const { answered, right } = scoreOf(review, progress.review)
  const open = async (file: File) => router.push(lessonAddress(await addLesson(file)))

  return (
    <div className="h-full overflow-auto">
      <div className="mx-auto max-w-3xl space-y-4 px-3.5 py-6">
        <div className="flex flex-wrap items-end justify-between gap-3">
          <div className="max-w-md space-y-1">
            <h2 className="text-lg font-semibold">How a model uses tools</h2>
            <p className="text-muted">
              Guess what will happen, watch the real loop, then flip a switch and run it again. No key is needed.
            </p>
          </div>
          <Button look="primary" onClick={() => router.push(lessonAddress(left[0]?.id ?? REVIEW_ID))}>
            {isBegun ? `Continue: ${left[0]?.lesson.title ?? 'Final review'}` : 'Start lesson one'}
          </Button>
        </div>
        <ol aria-label="Lessons" className={LIST}>
          {lessons.map((entry, index) => (
            <Row key={entry.id} {...rowOf(entry)} mark={index + 1}>
              <IconButton
                icon={Download}
                label={`Download “${entry.lesson.title}” as a file`}
                onClick={() => attempt(() => downloadLesson(entry.id, entry.lesson))}
              />
            </Row>
          ))}
          <Row
            id={REVIEW_ID}
            title="Final review"
            summary={
              answered > 0 ? `${right} of ${review.length} right.` : `${review.length} questions on the whole course.`
            }
            mark="?"
            state={answered === review.length ? 'done' : answered > 0 ? 'started' : undefined}
          />
        </ol>
        <div className="flex min-h-6.5 items-center justify-between text-muted">
          <p>
            {lessons.length - left.length} of {lessons.length} lessons done.
          </p>
          {isBegun && (
            <ConfirmButton
              small
              look="quiet"
              verb="Start over"
              question="Forget your progress?"
              detail="Your guesses and answers are cleared. Your runs and lesson files stay."
              onConfirm={() => updateProgress(() => ({ lessons: {}, review: {} }))}
            >
              Start over
            </ConfirmButton>
          )}
        </div>

        <div className="flex flex-wrap items-end justify-between gap-3 pt-2">
          <div className="max-w-md space-y-1">
            <h2 className="text-base font-semibold">{caller ? 'More lessons' : 'Your own lessons'}</h2>
            <p className="text-muted">
              A lesson is one YAML or JSON file. Download one above, change it and open it here.
              {isForAll && ' Everyone in this project then has it.'}
            </p>
          </div>
          <FileButton icon={FolderOpen} accept=".yaml,.yml,.json" onFiles={([file]) => attempt(() => open(file))}>
            Open a lesson file
          </FileButton>
        </div>
        {error && <Notice bad>{error}</Notice>}
        {own.length > 0 && (
          <ul aria-label="Your own lessons" className={LIST}>
            {own.map((entry) => (
              <Row key={entry.id} {...rowOf(entry)} mark={<FolderOpen size={13} />}>
                {mayRemove(entry.id) && (
                  <ConfirmButton
                    small
                    look="quiet"
                    icon={Trash2}
                    label={`Remove “${entry.lesson.title}”`}
                    verb="Remove"
                    question="Remove this lesson?"
                    detail={`${isForAll ? 'It goes for everyone in this project. ' : ''}Its file is not touched, so you can open it again.`}
                    onConfirm={() => removeLesson(entry.id)}
                  />
                )}
              </Row>
            ))}
          </ul>
        )}
      </div>
    </div>
  )
}
