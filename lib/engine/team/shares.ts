import { NotFoundError } from '../../base/input-error'
import type { ExperimentHead } from '../../experiments/experiment'
import type { Store } from '../../store/store'
import type { StoredShare } from '../../store/team/shares'
import type { Engine, RequestContext } from '../engine'
import { newId } from '../lease'
import { type Caller, callerOf } from './caller'
import type { ListedShare, ShareTarget } from './project-schemas'
import { newSecret } from './secrets'
import { readSpendQuery } from './spend-query'

/** Undefined if there is no such thing, or the store's person may not see it. */
export async function titleOf(store: Store, { kind, target }: ShareTarget): Promise<string | undefined> {
  if (kind === 'spend') return readSpendQuery(target).title
  if (kind === 'run') return (await store.listing(target))?.title
  return (await store.experiments.row<ExperimentHead>(target))?.head.name
}

const managedBy =
  ({ person, role }: Caller) =>
  (share: StoredShare) =>
    role === 'admin' || share.person === person.id

export async function addShare(context: RequestContext, shared: ShareTarget): Promise<{ id: string; secret: string }> {
  const { person, project } = callerOf(context)
  if ((await titleOf(context.store, shared)) === undefined)
    throw new NotFoundError(`There is no such ${shared.kind}. It may have been deleted.`)
  const id = newId()
  const { secret, digest } = newSecret('link')
  const { shares } = await context.storage.team()
  await shares.add(digest, { ...shared, id, project: project.id, person: person.id, createdAt: Date.now() })
  return { id, secret }
}

/** The caller's links in this project, or for an admin everyone's. */
export async function listShares(context: RequestContext, only?: string): Promise<ListedShare[]> {
  const { shares } = await context.storage.team()
  const managed = (await shares.inProject(context.project)).filter(managedBy(callerOf(context)))
  const listed: ListedShare[] = []
  for (const { id, kind, target, person, name, createdAt } of managed) {
    const title = target === (only ?? target) ? await titleOf(context.store, { kind, target }) : undefined
    if (title !== undefined) listed.push({ id, kind, target, title, maker: { id: person, name }, createdAt })
  }
  return listed
}

export async function revokeShare(context: RequestContext, id: string): Promise<void> {
  const { shares } = await context.storage.team()
  const share = (await shares.inProject(context.project)).find((each) => each.id === id)
  if (!share || !managedBy(callerOf(context))(share))
    throw new NotFoundError('You have no such link. It may have been revoked.')
  await shares.remove([id])
}

/** For things that are deleted. A run that is imported again under the same id must not revive its links. */
export async function endShares({ storage, project }: Engine, kind: ShareTarget['kind'], targets: readonly string[]) {
  const { shares } = await storage.team()
  const gone = new Set(targets)
  const ended = (await shares.inProject(project)).filter((share) => share.kind === kind && gone.has(share.target))
  if (ended.length > 0) await shares.remove(ended.map(({ id }) => id))
}
