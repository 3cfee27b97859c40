import { updateProgress, useProgress } from '@/components/state/lesson-progress'
import { lessonAddress } from '@/components/state/own-lessons'
import { Button } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import type { Course } from '@/lib/engine/setup/lessons'
import { scoreOf } from '@/lib/lessons/score'
import { QuestionCard } from './question-card'

export const REVIEW_ID = 'review'

export function Review({ course: { lessons, review: questions } }: { course: Course }) {
  const chosen = useProgress().review
  const { answered, right } = scoreOf(questions, chosen)
  return (
    <div className="h-full overflow-auto">
      <div className="mx-auto max-w-xl space-y-6 px-3.5 py-6">
        <div className="space-y-1">
          <Link href="/learn" className="link text-muted">
            All lessons
          </Link>
          <h2 className="text-lg font-semibold">Final review</h2>
          <p className="text-muted">Each answer is explained, with a way back to its lesson.</p>
        </div>
        {questions.map((question) => {
          const lesson = lessons.find(({ id }) => id === question.lesson)?.lesson
          return (
            <QuestionCard
              key={question.question}
              question={question}
              terms={lesson?.terms}
              chosen={chosen[question.question]}
              onChoose={(option) =>
                updateProgress(({ review }) => ({ review: { ...review, [question.question]: option } }))
              }
            >
              <Link href={lessonAddress(question.lesson)} className="link text-muted">
                See “{lesson?.title}”
              </Link>
            </QuestionCard>
          )
        })}
        <div className="flex min-h-8 items-center justify-between border-t pt-4">
          <output className="font-semibold">
            {answered < questions.length
              ? `${answered} of ${questions.length} answered`
              : `${right} of ${questions.length} right`}
          </output>
          {answered > 0 && <Button onClick={() => updateProgress(() => ({ review: {} }))}>Take it again</Button>}
        </div>
      </div>
    </div>
  )
}
