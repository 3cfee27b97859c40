import { create } from 'zustand'
import { persist } from 'zustand/middleware'

/** An answer is kept as the option's text, so that it does not carry over to a question that was rewritten. */
export interface LessonProgress {
  guess?: string
  /** The turn that the guess is about has been run. */
  ran?: boolean
  closing?: string
}

interface Progress {
  lessons: Record<string, LessonProgress | undefined>
  /** Question → the option chosen. */
  review: Record<string, string | undefined>
  /** The offer of lesson one was taken or turned down. */
  offered: boolean
}

const STORAGE = 'turnscope.progress'

export const useProgress = create(
  persist<Progress>(() => ({ lessons: {}, review: {}, offered: false }), { name: STORAGE }),
)

/** Starts from what is stored, which another tab may have added to. */
export function updateProgress(change: (progress: Progress) => Partial<Progress>): void {
  void useProgress.persist.rehydrate()
  useProgress.setState(change)
}

export const recordProgress = (id: string, change: LessonProgress): void =>
  updateProgress(({ lessons }) => ({ offered: true, lessons: { ...lessons, [id]: { ...lessons[id], ...change } } }))
