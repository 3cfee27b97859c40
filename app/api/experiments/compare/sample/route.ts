import { SAMPLE_DESIGN } from '@/lib/experiments/compare/sample'
import { route } from '@/lib/server/route'

export const GET = route(async () => ({ experiment: SAMPLE_DESIGN }))
