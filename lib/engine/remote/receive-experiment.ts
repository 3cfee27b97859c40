import { ConflictError, InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import type { AttemptItem, Shape } from '../../experiments/attempt'
import type { Comparison } from '../../experiments/compare/comparison'
import type { ExperimentHead } from '../../experiments/experiment'
import type { RequestContext } from '../engine'
import { compare } from '../experiments/compare'
import { estimateOf } from '../experiments/experiments'
import { LEASE_MS } from '../lease'
import { ExperimentUpdate } from './experiment-update'

const isIndex = (index: number, length: number) => Number.isInteger(index) && index >= 0 && index < length

const isWithin = (item: AttemptItem, shape: Shape) =>
  isIndex(item.variant, shape.variants) && isIndex(item.case, shape.cases) && isIndex(item.repeat, shape.repeats)

function plannedOf(spec: Comparison): Pick<ExperimentHead, 'name' | 'shape' | 'estimate'> {
  const plan = compare.plan(spec)
  return { name: plan.name, shape: plan.shape, estimate: estimateOf(plan) }
}

/**
 * Stores how far an experiment on another machine has come. Nothing of it is started here. The same update again changes
 * nothing.
 */
export async function receiveExperiment(
  { store, caller }: RequestContext,
  id: string,
  update: unknown,
): Promise<{ cancelled: boolean }> {
  const { sender, spec, from, attempts, head: given } = parseWith(ExperimentUpdate, update, 'The experiment')
  const { experiments } = store
  const sentBy = { id: caller?.person.id ?? '', name: caller?.person.name ?? '' }
  const old = (await experiments.row<ExperimentHead>(id))?.head
  if (old && old.sentBy?.id !== sentBy.id) throw new InputError(`An experiment that you did not send has the id ${id}.`)
  const planned = spec ? plannedOf(spec) : old
  if (!planned) return { cancelled: true }
  if (!attempts.every((attempt) => isWithin(attempt, planned.shape)))
    throw new InputError('An attempt names a variant, task or repeat that the experiment does not have.')
  if (from > 0 && (await experiments.attempts(id, from - 1)).length === 0)
    throw new ConflictError(`Experiment ${id} lacks the attempts before these.`)

  const head = { ...planned, ...given, id, kind: 'compare', stop: null, sentBy }
  const lease = { owner: `${sentBy.id} ${sender}`, until: store.now() + LEASE_MS }
  if (!old) await experiments.add(id, head, spec, lease)
  else if (spec) {
    await experiments.release(id, old, lease.owner)
    await experiments.claim(id, head, lease, store.now(), { from: await experiments.spec(id), to: spec })
  }
  const isWanted = await experiments.renew(id, lease)
  for (const [index, attempt] of attempts.entries()) await experiments.addAttempt(id, attempt, from + index)
  if (given.stop) await experiments.release(id, { ...head, stop: given.stop }, lease.owner)
  return { cancelled: !isWanted }
}
