import type { JsonObject } from '../../base/content'
import { readSettings } from '../../import/messages/exchange'
import { STUB } from '../../policies/policy'
import type { Variant } from '../../scenario/variant'
import type { ModelRequest, Wire } from '../send'
import { withEdits, withObservations } from '../wires/edit-observations'
import { FORMATS, itemsIn, withItems } from '../wires/formats'
import { type History, historyOf, type Observation } from '../wires/history'
import { withModel } from '../wires/setup'
import type { Context } from './context'
import { isKeptUpstream } from './continuation'
import type { Observer } from './observer'
import { type Plan, withCatalog } from './plan'
import { bindsThinking, withoutThinking } from './thinking'

export interface Applier {
  variant: Variant
  plan: Plan
  show: Observer
  /** Tells the person, once, of something that cannot apply. */
  warn: (message: string) => void
}

const UNMASKED =
  'mask cannot apply to an agent that uses previous_response_id or conversation, because the provider holds its history. Results are only trimmed.'

/** Without the thinking of the replies that saw a masked observation whole. `masked` has the number of those. */
function withoutStaleThinking(wire: Wire, body: JsonObject, { replies }: History, masked: Map<Observation, number>) {
  const stale = new Set<number>()
  for (const [{ sends }, count] of masked)
    for (const { start, end } of replies.slice(replies.length - sends).slice(0, count))
      for (let index = start; index < end; index++) stale.add(index)
  const items = itemsIn(wire, body).flatMap((item, index) => (stale.has(index) ? withoutThinking([item]) : [item]))
  return withItems(wire, body, items)
}

/** What goes upstream for a context. */
export async function upstreamRequest(
  request: ModelRequest,
  context: Context,
  applier: Applier,
): Promise<ModelRequest> {
  const { wire } = request
  const { variant, plan, show, warn } = applier
  const history = historyOf(wire, context.body, context.earlier)
  const observations = history.observations.map((each) => ({
    ...each,
    name: plan.ownNames.get(each.name) ?? each.name,
  }))
  const answers = new Map<Observation, string>()
  const edits = new Map<Observation, string>()
  const masked = new Map<Observation, number>()
  for (const [observation, shown] of await show(plan, context, observations, isKeptUpstream(wire, context.body))) {
    const policy = plan.policyOf(observation.name)
    if (policy.kind === 'mask' && readSettings(context.body).continues) warn(UNMASKED)
    if (policy.kind === 'mask' && observation.sends >= policy.iterations && (!shown.isShort || observation.hasMedia))
      masked.set(observation, policy.iterations)
    const text = masked.has(observation) ? STUB : shown.text
    if (text !== undefined) (context.hidden.has(observation.holder) ? answers : edits).set(observation, text)
  }

  let body = withObservations(wire, context.body, answers)
  if (masked.size > 0 && bindsThinking(wire, body)) body = withoutStaleThinking(wire, body, history, masked)
  if (variant.system !== undefined) body = FORMATS[wire].withSystem(body, variant.system)
  // An earlier layer's edit may go by its place among the results, which hidden ones have moved.
  const own = observations.filter(({ holder }) => !context.hidden.has(holder))
  const earlier = request.edits.map((edit) =>
    typeof edit.call === 'number' ? { ...edit, call: own[edit.call]?.index ?? edit.call } : edit,
  )
  const edited = withEdits({ ...request, edits: earlier }, withCatalog(wire, body, plan), edits, 'policy')
  return variant.model?.id ? withModel(edited, variant.model.id) : edited
}
