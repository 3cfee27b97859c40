import type { Store } from '../../../store/store'
import { ownExperiments } from './own-experiments'
import { ownedAmong, ownRuns } from './own-runs'
import { refuse } from './refuse'

/**
 * The store as if it held only what this person made. Nothing is spread from the real one, so a method that the contract
 * gains does not compile until it is decided here.
 */
export function learnerStore(store: Store, owner: string): Store {
  const runs = ownRuns(store, owner)
  const experiments = ownExperiments(store, owner)
  const { prices, images, recordings } = store
  return {
    ...runs,
    async copies(ids) {
      const { forks, experiments: keeping } = await runs.copies(ids)
      const rows = await Promise.all(keeping.map(({ id }) => experiments.row(id)))
      return { forks, experiments: keeping.filter((_, place) => rows[place]) }
    },
    experiments,
    documents: store.documents,
    now: () => store.now(),
    recover: () => store.recover(),
    prices: {
      state: () => prices.state(),
      own: () => prices.own(),
      list: () => prices.list(),
      unpricedRuns: async () => ownedAmong(store, owner, await prices.unpricedRuns(), ({ id }) => id),
      setOwn: refuse,
      saveList: refuse,
      reprice: refuse,
      markBackfilled: refuse,
    },
    // An image is found only by the digest of its bytes, which a run that holds it gives.
    images: { bytesOf: (digest) => images.bytesOf(digest), stage: () => ({ add: refuse, close: refuse }) },

    // These serve imports and the proxy.
    recordings: {
      draft: async (id) => ((await runs.head(id)) ? recordings.draft(id) : undefined),
      async *requestLines(id) {
        if (await runs.head(id)) yield* recordings.requestLines(id)
      },
      save: refuse,
      renew: refuse,
      putReplayFile: refuse,
      replayFile: refuse,
    },
    steps: {
      now: () => store.now(),
      sessions: async () => [],
      putSession: refuse,
      setBreakpoints: refuse,
      putHold: refuse,
      removeHold: refuse,
      removeHolds: refuse,
      detailOf: refuse,
      release: refuse,
      decisions: refuse,
    },
    conversations: {
      heads: refuse,
      runsWithout: refuse,
      lines: refuse,
      save: refuse,
      markBuilt: refuse,
      unbuilt: refuse,
      expire: refuse,
    },
    edits: { read: refuse, write: refuse },
    files: { all: refuse, put: refuse },
    version1: { importedRuns: refuse, heldTraces: refuse, heldSpans: refuse, removeTrace: refuse },
  }
}
