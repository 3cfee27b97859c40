import { keyVariablesSet } from '@/lib/server/access'
import { route } from '@/lib/server/route'

/** Names only: a key never goes to the browser. */
export const GET = route(async () => ({ variables: keyVariablesSet() }))
