'use client'
import { useQueryState } from 'nuqs'
import { useApi } from '@/components/api/queries'
import { lessonAddress, useOwnLessons } from '@/components/state/own-lessons'
import { Button } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { Empty } from '@/components/ui/notice'
import { onDemand } from '@/components/ui/on-demand'
import { LessonList } from './lesson-list'
import { Review, REVIEW_ID } from './review'

const LessonView = onDemand(async () => (await import('./lesson-view')).LessonView)

export function LearnPage() {
  const [id] = useQueryState('lesson')
  const { data: course, error } = useApi('GET /api/lessons', {})
  const own = useOwnLessons()
  if (error)
    return (
      <Empty title="The lessons could not be loaded">
        <p>{error}</p>
        <Button onClick={() => location.reload()}>Try again</Button>
      </Empty>
    )
  if (!course) return <p className="p-6 text-center text-muted">Loading the lessons…</p>
  if (id === null) return <LessonList course={course} />
  if (id === REVIEW_ID) return <Review course={course} />

  const lesson = [...course.lessons, ...own].find((entry) => entry.id === id)?.lesson
  if (!lesson)
    return (
      <Empty title="There is no such lesson here">
        <p>A lesson from a file has to be opened from that file first.</p>
        <Link href="/learn" className="link text-ink">
          See all lessons
        </Link>
      </Empty>
    )
  const number = course.lessons.findIndex((entry) => entry.id === id) + 1
  const after = course.lessons[number]
  const next = { href: lessonAddress(after?.id ?? REVIEW_ID), title: after?.lesson.title ?? 'Final review' }
  return <LessonView key={id} id={id} lesson={lesson} number={number || undefined} next={number ? next : undefined} />
}
