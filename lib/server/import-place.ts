import { LRUCache } from 'lru-cache'
import type { ImportedRun } from '../import/build/build-run'
import { compareLineage, type Lineage, lineageOf } from '../import/lineage'
import { digestOf } from '../import/identity'
import { pause } from '../import/pause'
import type { Store } from '../store/store'
import { EVENTS_PER_READ } from './runs'

/**
 * Finds the id under which each conversation of one file is stored. Conversations that open alike, and two resumptions
 * of one session, come with one id. A stored run is replaced only by a longer form of itself, so the later one moves to
 * an id made from where the two part. `flush` stores the runs that have been placed so far.
 */
export function newPlacer(store: Store, flush: () => Promise<void>) {
  const taken = new Set<string>()
  const lineages = new LRUCache<string, Lineage>({ max: 1000 })

  async function storedLineage(id: string, isNamed: boolean): Promise<Lineage> {
    const known = lineages.get(id)
    if (known) return known
    if (taken.has(id)) await flush()
    const lineage: Lineage = []
    for (let from = 0; from < ((await store.head(id))?.eventCount ?? 0); from += EVENTS_PER_READ) {
      lineage.push(...lineageOf(await store.events(id, from, EVENTS_PER_READ), isNamed))
      await pause()
    }
    if (taken.has(id)) lineages.set(id, lineage)
    return lineage
  }

  /** `isOutgrown` says that the run under that id is a longer form of this one. */
  async function place(run: ImportedRun): Promise<{ id: string; isOutgrown: boolean }> {
    const { isNamed = false, sharedId = run.id, events } = run
    let own: Lineage | undefined
    // The id that its order in the file gives it is used only by a run that is stored there, or for an exact duplicate.
    let id = sharedId !== run.id && (await store.head(run.id)) ? run.id : sharedId
    for (let tries = 0; ; tries++) {
      const head = taken.has(id) ? undefined : await store.head(id)
      if (!taken.has(id) && (!head || head.digest === run.revision)) return { id, isOutgrown: false }
      own ??= lineageOf(events, isNamed)
      const { relation, parting } = compareLineage(own, await storedLineage(id, isNamed), isNamed)
      // What version 1 stored may have more events only because it misread the file.
      const hasLess = relation === 'same' && head?.digest != null && events.length < head.eventCount
      if (head && relation !== 'other') return { id, isOutgrown: relation === 'shorter' || hasLess }
      if (tries === 0 && id !== sharedId) id = sharedId
      else id = relation === 'same' && id !== run.id ? run.id : `t_${digestOf(`${id} ${parting}`)}`
    }
  }

  return async (run: ImportedRun) => {
    const found = await place(run)
    taken.add(found.id)
    return found
  }
}
