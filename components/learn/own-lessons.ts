import { create } from 'zustand'
import { persist } from 'zustand/middleware'
import { download, textOfFile } from '@/components/ui/files'
import type { LessonEntry } from '@/lib/scenarios/lessons/course'
import type { Lesson } from '@/lib/scenarios/lessons/lesson'

const lessonFile = () => import('@/lib/scenarios/lessons/lesson-file')

/** The lessons that were opened from files. They stay in this browser. */
export const useOwnLessons = create(persist<{ own: LessonEntry[] }>(() => ({ own: [] }), { name: 'turnscope.lessons' }))

function change(edit: (own: LessonEntry[]) => LessonEntry[]): void {
  void useOwnLessons.persist.rehydrate()
  const { own } = useOwnLessons.getState()
  try {
    useOwnLessons.setState({ own: edit(own) })
  } catch (error) {
    useOwnLessons.setState({ own })
    throw new Error('The browser has no room for this lesson. Remove another one first.', { cause: error })
  }
}

export const removeLesson = (id: string): void => change((own) => own.filter((entry) => entry.id !== id))

/** Adds the lesson of a file, or replaces the one from a file of the same name, and returns its id. */
export async function addLesson(file: File): Promise<string> {
  const lesson = (await lessonFile()).readLesson(await textOfFile(file), file.name)
  const id = `file:${file.name}`
  change((own) => [...own.filter((entry) => entry.id !== id), { id, lesson }])
  return id
}

export const downloadLesson = async (id: string, lesson: Lesson): Promise<void> =>
  download(`${id.replace(/^file:|\.\w+$/g, '')}.yaml`, (await lessonFile()).writeLesson(lesson))

export const lessonAddress = (id: string): string => `/learn?${new URLSearchParams({ lesson: id })}`
