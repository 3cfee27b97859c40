import type { RequestContext } from '../engine'
import { isTeam } from '../team/settings'
import { consentGate } from './consent-gate'
import type { Gate } from './gate'

/** On a team server it holds the project's grants as they are now. */
export async function openGate(context: RequestContext): Promise<Gate> {
  if (context.caller) return (await import('../grants/team-gate')).teamGate(context, context.caller)
  if (isTeam()) throw new Error('A team server acts only for a person who is signed in.')
  return consentGate(context)
}
