import { ForbiddenError } from '../../base/input-error'
import type { RequestContext } from '../engine'
import { isTeam } from '../team/settings'
import { consentGate } from './consent-gate'
import type { Gate } from './gate'

export async function openGate(context: RequestContext): Promise<Gate> {
  if (context.caller || isTeam()) throw new ForbiddenError('A team server acts only on grants.')
  return consentGate(context)
}
