import type { Store } from '../../store/store'
import type { ExperimentSender } from './send-experiments'
import { REPLACED, replacedRuns, type RunSender } from './send-runs'

/** The store, with each write telling the senders what is due. */
export function watchedStore(store: Store, runs: RunSender, experiments: ExperimentSender): Store {
  const own = store.experiments
  const recordings = store.recordings
  const ofRun = (id: string) => () => void runs.due.add(id)
  const ofExperiment = (id: string) => () => void experiments.due.add(id)
  const ofStart = (id: string) => () => experiments.restart(id)

  async function noteReplaced(id: string, formers: string[]): Promise<void> {
    const earlier = await replacedRuns(store)
    const body = [...new Set([id, ...formers].flatMap((each) => [each, ...(earlier.get(each) ?? [])]))]
    await store.documents.put({ kind: REPLACED, id, body })
  }

  return {
    ...store,
    append: (events, run) => store.append(events, run).then(ofRun(run.listing.id)),
    recordings: {
      ...recordings,
      async save(change) {
        if (change.replaces?.length) await noteReplaced(change.listing.id, change.replaces)
        await recordings.save(change).then(ofRun(change.listing.id))
      },
      async renew(renewed, leaseUntil) {
        await recordings.renew(renewed, leaseUntil)
        for (const { id, draft } of renewed) if (draft) runs.due.add(id)
      },
    },
    experiments: {
      ...own,
      markRun: (id) => own.markRun(id).then(ofRun(id)),
      add: (id, ...rest) => own.add(id, ...rest).then(ofStart(id)),
      claim: (id, ...rest) => own.claim(id, ...rest).then(ofStart(id)),
      revise: (id, ...rest) => own.revise(id, ...rest).then(ofStart(id)),
      addAttempt: (id, ...rest) => own.addAttempt(id, ...rest).then(ofExperiment(id)),
      release: (id, ...rest) => own.release(id, ...rest).then(ofExperiment(id)),
    },
  }
}
