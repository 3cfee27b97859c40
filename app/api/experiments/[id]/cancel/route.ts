import { cancelExperiment } from '@/lib/server/experiments'
import { route } from '@/lib/server/route'

export const POST = route<{ id: string }>(({ engine, params }) => cancelExperiment(engine, params.id))
