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
  const ifOwn =
    <Rest extends unknown[]>(change: (id: string, ...rest: Rest) => Promise<void>) =>
    async (id: string, ...rest: Rest) =>
      (await isOwn(id)) ? change(id, ...rest) : refuse()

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
    addAttempt: ifOwn(experiments.addAttempt),
    claim: ifOwn(experiments.claim),
    revise: ifOwn(experiments.revise),
    release: ifOwn(experiments.release),
    requestCancel: ifOwn(experiments.requestCancel),
    delete: ifOwn(experiments.delete),
  }
}
