import { documentsOf } from '@/components/api/documents'

/** An answer is kept as the option's text, so that it does not carry over to a question that was rewritten. */
interface LessonProgress {
  guess?: string
  /** The turn that the guess is about has been run. */
  ran?: boolean
  closing?: string
}

export interface CourseProgress {
  lessons: Record<string, LessonProgress | undefined>
  /** Question → the option chosen. */
  review: Record<string, string | undefined>
}

const COURSE = 'course'
const NONE: CourseProgress = { lessons: {}, review: {} }
const stored = documentsOf<CourseProgress>('progress')

export const useProgress = (): CourseProgress => stored.useAll().get(COURSE) ?? NONE

export function updateProgress(change: (progress: CourseProgress) => Partial<CourseProgress>): void {
  const progress = stored.all().get(COURSE) ?? NONE
  stored.set(COURSE, { ...progress, ...change(progress) })
}

export const recordProgress = (id: string, change: LessonProgress): void =>
  updateProgress(({ lessons }) => ({ lessons: { ...lessons, [id]: { ...lessons[id], ...change } } }))
