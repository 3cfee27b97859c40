import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import type { RequestContext } from '../../engine/engine'
import type { LaunchOptions } from '../../proxy/launch'
import type { Layer } from '../../proxy/send'
import type { Limiter } from '../../proxy/spending'
import { Caps } from '../../scenario/scenario'
import { numeric } from '../scenario-flags'
import { note } from '../terminal/printed'

export interface CapFlags {
  maxIterations?: string
  maxCost?: string
}

/** Undefined unless a cap is given. It goes last, so that it counts each call to the provider. */
export async function capsFrom({ maxIterations = 'none', maxCost = 'none' }: CapFlags): Promise<Limiter | undefined> {
  const [iterations, costUsd] = [
    parseWith(Caps.shape.iterations, numeric(maxIterations), '--max-iterations'),
    parseWith(Caps.shape.costUsd, numeric(maxCost), '--max-cost'),
  ].map((cap) => (cap === 'none' ? undefined : cap))
  return (iterations ?? costUsd) ? (await import('../../proxy/step/caps')).openCaps({ iterations, costUsd }) : undefined
}

/** What a launch needs for the scripted model to answer in every provider's place. */
export async function scriptedLaunch(
  context: RequestContext | undefined,
  name: string,
): Promise<Pick<LaunchOptions, 'send' | 'sendOther' | 'env'> & { layer: Layer }> {
  if (!context) throw new InputError('--scripted needs the data folder, to find its scenario.')
  const [{ loadScenario }, { withScriptedModel }] = await Promise.all([
    import('../run'),
    import('../../proxy/step/scripted'),
  ])
  const { script } = await loadScenario(context, name)
  note('The scripted model answers. It follows rules and is not an AI, and no provider is called.')
  return withScriptedModel(script, process.env)
}
