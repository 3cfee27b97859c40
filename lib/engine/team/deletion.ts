import { plural } from '../../base/format'
import { ForbiddenError } from '../../base/input-error'
import type { RequestContext } from '../engine'
import { callerOf, mayDelete } from './caller'
import { endShares } from './shares'

/** Gives those of these runs that the caller can see, and ends their links. Throws if one is not the caller's to delete. */
export async function releaseRuns(context: RequestContext, ids: readonly string[]): Promise<string[]> {
  const owners = await context.store.ownersOf(ids)
  const others = [...owners.values()].filter((owner) => !mayDelete(callerOf(context), owner)).length
  if (others > 0)
    throw new ForbiddenError(
      `Nothing was deleted, as someone else made ${owners.size === 1 ? 'that run' : `${others} of those ${plural(owners.size, 'run')}`}. Choose only your own, or ask an admin.`,
    )
  await endShares(context, 'run', [...owners.keys()])
  return [...owners.keys()]
}

/** The same for an experiment. */
export async function releaseExperiment(context: RequestContext, id: string): Promise<void> {
  const row = await context.store.experiments.row(id)
  if (!row) return
  if (!mayDelete(callerOf(context), row.madeBy))
    throw new ForbiddenError('Someone else made that experiment. Ask them or an admin to delete it.')
  await endShares(context, 'experiment', [id])
}

/** The ids of the things that the caller sees and cannot delete, so that the pages do not offer it. */
export async function protectedIds(
  context: RequestContext,
  kind: 'experiment' | 'scenario' | 'lesson',
): Promise<string[]> {
  const caller = callerOf(context)
  const { experiments, documents } = context.store
  if (kind === 'experiment')
    return (await experiments.rows<{ id: string }>()).flatMap(({ head, madeBy }) =>
      mayDelete(caller, madeBy) ? [] : head.id,
    )
  if (caller.role !== 'learner') return []
  return (await documents.ofKind(kind)).flatMap(({ id, owner }) => (owner === caller.person.id ? [] : id))
}
