import { getCourse } from '@/lib/server/lessons'
import { route } from '@/lib/server/route'

export const GET = route(getCourse)
