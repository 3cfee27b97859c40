import type { RunStore } from '../../../store/run-store'
import type { RunFilter } from '../../../trace/listing/run-filter'
import { refuse } from './refuse'

/** No person has this id. */
const NOBODY = '-'

/** Those of some runs that are this person's. */
export async function ownedAmong<Run>(
  store: RunStore,
  owner: string,
  runs: readonly Run[],
  idOf: (run: Run) => string,
): Promise<Run[]> {
  const owners = await store.ownersOf(runs.map(idOf))
  return runs.filter((run) => owners.get(idOf(run)) === owner)
}

/** The runs as if there were only this person's. */
export function ownRuns(store: RunStore, owner: string): RunStore {
  /** A turn reads and writes its run many times, and the owner is looked up once. */
  const known = new Set<string>()
  async function head(id: string) {
    const found = await store.head(id)
    if (found?.owner !== owner) return void known.delete(id)
    known.add(id)
    return found
  }
  const isOwn = async (id: string) => known.has(id) || (await head(id)) !== undefined
  const own = (ids: readonly string[]) => ownedAmong(store, owner, ids, (id) => id)
  const narrowed = (filter: RunFilter) => ({ ...filter, owner: (filter.owner || owner) === owner ? owner : NOBODY })

  return {
    head,
    events: async (id, ...rest) => ((await isOwn(id)) ? store.events(id, ...rest) : []),
    listing: async (id) => ((await isOwn(id)) ? store.listing(id) : undefined),
    annotations: async (id) => ((await isOwn(id)) ? store.annotations(id) : undefined),
    ownersOf: async (ids) => new Map((await own(ids)).map((id) => [id, owner])),
    async copies(ids) {
      const { forks, experiments } = await store.copies(new Set(await own([...ids])))
      return { forks: await ownedAmong(store, owner, forks, ({ id }) => id), experiments }
    },

    async append(events, run) {
      const { id } = run.listing
      // The store itself refuses a first event for a run that exists.
      if (events[0]?.seq !== 0 && !(await isOwn(id))) return refuse()
      await store.append(events, run)
      known.add(id)
    },
    annotate: async (ids, change) => store.annotate(await own(ids), change),
    deleteRuns: async (ids, eventCounts) => store.deleteRuns(await own(ids), eventCounts),
    renew: async (id, until) => (await isOwn(id)) && store.renew(id, until),
    requestCancel: async (id) => ((await isOwn(id)) ? store.requestCancel(id) : undefined),
    expired: async (now) => own(await store.expired(now)),
    staleRuns: async () => own(await store.staleRuns()),
    saveRollup: async (count, made) => ((await isOwn(made.listing.id)) ? store.saveRollup(count, made) : undefined),

    runs: (filter, ...rest) => store.runs(narrowed(filter), ...rest),
    sortedRuns: (filter, ...rest) => store.sortedRuns(narrowed(filter), ...rest),
    count: (filter) => store.count(narrowed(filter)),
    ids: (filter, only) => store.ids(narrowed(filter), only),
    labels: () => store.labels(owner),
    runsByOwner: async () => (await store.runsByOwner()).filter((row) => row.owner === owner),
    sumRollups: (filter, ...rest) => store.sumRollups(narrowed(filter), ...rest),
    spendSums: (filter, by) => store.spendSums(narrowed(filter), by),
    spendRows: (filter, ...rest) => store.spendRows(narrowed(filter), ...rest),
    runMeasures: (filter, signal) => store.runMeasures(narrowed(filter), signal),
    adviceRollups: (filter, signal) => store.adviceRollups(narrowed(filter), signal),

    // These say only that something has changed, and on which thread to work.
    version: () => store.version(),
    hasLargeRun: (id) => store.hasLargeRun(id),

    // These serve imports.
    put: refuse,
    linked: refuse,
    repeatedCalls: refuse,
    miscounted: async () => [],
  }
}
