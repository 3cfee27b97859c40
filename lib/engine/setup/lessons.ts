import { COURSE, type LessonEntry } from '../../lessons/course'
import { REVIEW, type ReviewQuestion } from '../../lessons/review'

export interface Course {
  lessons: LessonEntry[]
  review: ReviewQuestion[]
}

export const getCourse = async (): Promise<Course> => ({ lessons: COURSE, review: REVIEW })
