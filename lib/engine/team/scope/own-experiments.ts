import type { ExperimentStore } from '../../../store/experiment-store'
import type { Store } from '../../../store/store'
import { refuse } from './refuse'

/** The experiments as if there were only this person's. */
export function ownExperiments(store: Store, owner: string): ExperimentStore {
  const { experiments } = store
  const known = new Set<string>()
  async function row<Head>(id: string) {
    const found = await experiments.row<Head>(id)
    if (found?.madeBy !== owner) return undefined
    known.add(id)
    return found
  }
  const isOwn = async (id: string) => known.has(id) || (await row(id)) !== undefined
  const ifOwn = async (id: string, change: () => Promise<void>) => ((await isOwn(id)) ? change() : refuse())

  return {
    row,
    rows: async <Head>() => (await experiments.rows<Head>()).filter(({ madeBy }) => madeBy === owner),
    spec: async <Spec>(id: string) => ((await isOwn(id)) ? experiments.spec<Spec>(id) : undefined),
    attempts: async <Attempt>(id: string, from?: number) =>
      (await isOwn(id)) ? experiments.attempts<Attempt>(id, from) : [],
    async add(id, ...rest) {
      await experiments.add(id, ...rest)
      known.add(id)
    },
    markRun: async (run) => ((await store.head(run))?.owner === owner ? experiments.markRun(run) : undefined),
    renew: async (id, lease) => (await isOwn(id)) && experiments.renew(id, lease),
    addAttempt: (id, ...rest) => ifOwn(id, () => experiments.addAttempt(id, ...rest)),
    claim: (id, ...rest) => ifOwn(id, () => experiments.claim(id, ...rest)),
    revise: (id, ...rest) => ifOwn(id, () => experiments.revise(id, ...rest)),
    release: (id, ...rest) => ifOwn(id, () => experiments.release(id, ...rest)),
    requestCancel: (id) => ifOwn(id, () => experiments.requestCancel(id)),
    delete: (id) => ifOwn(id, () => experiments.delete(id)),
  }
}
