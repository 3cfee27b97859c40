import { InputError } from '../../base/input-error'
import type { RunPage } from '../../trace/listing/listing'
import type { RunFilter } from '../../trace/listing/run-filter'
import type { Engine } from '../engine'
import { countCallsOnce } from './repeated-calls'

/** A number that grows whenever a run comes, goes, starts or stops, in any process. */
export async function runsVersion(engine: Engine): Promise<number> {
  for (const id of await engine.store.expired(engine.store.now())) {
    const { headOf, unlessGone } = await import('./runs')
    await headOf(engine, id).catch(unlessGone)
  }
  // What a killed process left undone. On a full disk the list can still be read.
  await Promise.allSettled([countCallsOnce(engine), engine.store.recover()])
  return engine.store.version()
}

export async function listRuns(
  engine: Engine,
  {
    limit = 100,
    before,
    sort,
    offset,
    ...filter
  }: RunFilter & { limit?: number; before?: string; sort?: string; offset?: number } = {},
): Promise<RunPage> {
  await runsVersion(engine)
  if (sort === undefined && offset === undefined) return engine.store.runs(filter, limit, before)
  if (before !== undefined) throw new InputError('"before" cannot be given with "sort" or "offset". Page by "offset".')
  return engine.store.sortedRuns(filter, sort ?? '-started', offset ?? 0, limit)
}
