import { isDeepStrictEqual } from 'node:util'
import { ConflictError } from '../../base/input-error'
import { identityOf } from '../../scenario/identity'
import { isStandIn, type ModelChoice } from '../../scenario/model'
import type { Scenario } from '../../scenario/scenario'
import { type Run, statusOf } from '../../trace/run'
import { requireConsent } from '../access'
import type { RequestContext } from '../engine'
import { openGate } from '../gate/open-gate'
import { headOf } from '../runs/runs'

/** What was allowed in someone else's run or experiment, or is written in a file, does not speak for the caller. */
export async function requireTakeOver(context: RequestContext, thing: string, scenarios: Scenario[]): Promise<void> {
  const gate = await openGate(context)
  const personal = [...new Set(scenarios.flatMap((scenario) => gate.personalTools(scenario)))]
  const use = `Go on with ${thing}, as you. Its further calls to ${personal.join(', ')} carry your sign-in or secrets, and may not ask you again.`
  if (personal.length > 0) requireConsent([use], context.access)
}

/** `turn` counts from 1. */
export async function requireRunTakeOver(context: RequestContext, id: string, turn: number, scenario: Scenario) {
  if (!context.caller) return
  const { owner, revision } = await headOf(context, id)
  const origin = owner !== context.caller.person.id ? "someone else's" : revision !== null && 'an imported'
  if (origin) await requireTakeOver(context, `turn ${turn} of ${origin} run, ${id}`, [scenario])
}

/** A turn goes on under its stored set-up, which someone else, or a run file, may have written. */
export async function checkMayContinue(context: RequestContext, id: string, run: Run, newModel?: ModelChoice) {
  const { scenario, model, cheaper } = run.main.setup
  const gate = await openGate(context)
  if (statusOf(run) === 'stopped' && !isDeepStrictEqual(identityOf(gate.signedIn(scenario)), identityOf(scenario)))
    throw new ConflictError(
      'This turn ran under another sign-in. Fork it, or send a new message, to go on as yourself.',
    )
  for (const used of [newModel ? undefined : model, cheaper])
    if (used && !isStandIn(used.choice)) gate.model(used.choice)
  await requireRunTakeOver(context, id, run.main.turns.length, scenario)
}
