import { documentsOf } from '@/components/api/documents'
import { download, textOfFile } from '@/components/ui/files'
import type { LessonEntry } from '@/lib/lessons/course'
import type { Lesson } from '@/lib/lessons/lesson'

const lessonFile = () => import('@/lib/lessons/lesson-file')

/** The lessons that were opened from files. */
export const ownLessons = documentsOf<Lesson>('lesson')

export const useOwnLessons = (): LessonEntry[] => [...ownLessons.useAll()].map(([id, lesson]) => ({ id, lesson }))

export const removeLesson = (id: string): void => ownLessons.set(id, undefined)

/** Adds the lesson of a file, or replaces the one from a file of the same name, and returns its id. */
export async function addLesson(file: File): Promise<string> {
  const lesson = (await lessonFile()).readLesson(await textOfFile(file), file.name)
  const id = `file:${file.name}`
  ownLessons.set(id, lesson)
  return id
}

export const downloadLesson = async (id: string, lesson: Lesson): Promise<void> =>
  download(`${id.replace(/^file:|\.\w+$/g, '')}.yaml`, (await lessonFile()).writeLesson(lesson))

export const lessonAddress = (id: string): string => `/learn?${new URLSearchParams({ lesson: id })}`
