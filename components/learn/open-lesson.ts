import { create } from 'zustand'
import type { Lesson } from '@/lib/scenarios/lessons/lesson'

/** The lesson on screen, if there is one. */
export const useOpenLesson = create<{ lesson?: Lesson }>(() => ({}))
