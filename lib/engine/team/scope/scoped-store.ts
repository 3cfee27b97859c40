import type { Store } from '../../../store/store'
import type { Caller } from '../caller'
import { learnerStore } from './learner-store'
import { scopedDocuments } from './scoped-documents'
import { ownLink } from '../../imports/ownership'

/** What is made through it is the owner's. A run that is already stored keeps the owner it has. */
function signedStore(store: Store, owner: string): Store {
  const { experiments, recordings } = store
  return {
    ...store,
    append: (events, run) => store.append(events, { ...run, owner }),
    put: (events, run) =>
      store.put(events, { ...run, owner: run.owner ?? owner, links: run.links?.map((link) => ownLink(owner, link)) }),
    recordings: { ...recordings, save: (change) => recordings.save({ ...change, owner }) },
    experiments: { ...experiments, add: (id, head, spec, lease) => experiments.add(id, head, spec, lease, owner) },
  }
}

/** A project's store as one person may use it, so that use cases need not know who asks. */
export function scopedStore(store: Store, caller: Caller): Store {
  const { person, role } = caller
  const signed = { ...signedStore(store, person.id), documents: scopedDocuments(store.documents, caller) }
  return role === 'learner' ? learnerStore(signed, person.id) : signed
}
