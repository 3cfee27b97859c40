import type { RequestContext } from '../../engine/engine'
import type { Launcher } from '../../engine/experiments/launcher'
import type { Variant } from '../../scenario/variant'
import { launch } from '../launch'
import { openRecorder } from '../recording/recorder'
import { runCommand } from '../run-command'
import { openCaps } from '../step/caps'
import { withScriptedModel } from '../step/scripted'
import { openVariantLayer } from '../variant/variant-layer'
import { openLimit } from './limit'

const changesCalls = ({ policy = [], tools, overrides, system, model }: Variant): boolean =>
  policy.some((text) => text !== 'full') || (tools ?? overrides ?? system ?? model) !== undefined

export const launcherFor = (context: RequestContext): Launcher => ({
  run: (starting) => runCommand({ ...starting, stdio: 'capture' }),

  async launch({ redactor, variant, caps, labels, account, script, ...starting }) {
    const problems = new Set<string>()
    const onProblem = (message: string) => void problems.add(message)
    const atLimit = new AbortController()
    const signal = AbortSignal.any([starting.signal, atLimit.signal])
    const capped = openCaps(caps)
    const limit = openLimit(account, () => atLimit.abort())
    // Its edits are kept in memory alone, so that no attempt meets another's.
    const varied = changesCalls(variant) ? openVariantLayer(variant, { onProblem }) : undefined
    const scripted = script && withScriptedModel(script, starting.env)
    // Under `window` one request of the agent's may be several calls of the model, and the limits count each.
    const layers = [varied?.layer, scripted?.layer, capped.layer, limit.layer].flatMap((layer) => layer ?? [])
    const recorder = openRecorder({ ...context, redactor }, { labels, onProblem })
    const launched = await launch({
      ...starting,
      ...scripted,
      signal,
      stdio: 'capture',
      layers,
      meters: [capped.meter, limit.meter],
      recorder,
    })
    return { ...launched, ...limit.seen, isEnded: signal.aborted && launched.exitCode !== 0, problems: [...problems] }
  },
})
