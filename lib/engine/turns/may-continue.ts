import { isDeepStrictEqual } from 'node:util'
import { ConflictError } from '../../base/input-error'
import { identityOf } from '../../scenario/identity'
import { isStandIn, type ModelChoice } from '../../scenario/model'
import { type Run, statusOf } from '../../trace/run'
import { requireConsent } from '../access'
import type { RequestContext } from '../engine'
import { openGate } from '../gate/open-gate'
import { headOf } from '../runs/runs'
import { signedIn } from './signed-in'

/** A turn goes on under its stored set-up, which someone else, or a run file, may have written. */
export async function checkMayContinue(context: RequestContext, id: string, run: Run, newModel?: ModelChoice) {
  const { scenario, model, cheaper } = run.main.setup
  if (statusOf(run) === 'stopped' && !isDeepStrictEqual(identityOf(signedIn(context, scenario)), identityOf(scenario)))
    throw new ConflictError(
      'This turn ran under another sign-in. Fork it, or send a new message, to go on as yourself.',
    )
  const gate = await openGate(context)
  for (const used of [newModel ? undefined : model, cheaper])
    if (used && !isStandIn(used.choice)) gate.model(used.choice)

  const personal = gate.personalTools(scenario)
  if (personal.length === 0 || (await headOf(context, id)).owner === context.caller?.person.id) return
  const turn = `turn ${run.main.turns.length} of someone else's run, ${id}`
  const use = `Go on with ${turn}, as you. Its further calls to ${personal.join(', ')} carry your sign-in or secrets, and may not ask you again.`
  requireConsent([use], context.access)
}
