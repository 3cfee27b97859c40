import { BUILTIN_TOOLS } from '@/lib/scenarios/builtin-tools'
import { route } from '@/lib/server/route'

export const GET = route(async () => ({ tools: BUILTIN_TOOLS.map((tool) => tool.contract) }))
