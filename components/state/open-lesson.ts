import { create } from 'zustand'
import type { Lesson } from '@/lib/lessons/lesson'

/** The lesson on screen, if there is one. */
export const useOpenLesson = create<{ lesson?: Lesson }>(() => ({}))
