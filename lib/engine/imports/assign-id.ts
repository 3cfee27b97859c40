import { LRUCache } from 'lru-cache'
import type { ImportedRun } from '../../import/build/build-run'
import { relationOf, type Lineage, lineageOf } from '../../import/lineage'
import { digestOf } from '../../import/identity'
import { pause } from '../../base/pause'
import type { Store } from '../../store/store'
import { EVENTS_PER_READ, type RunHead } from '../../store/run-store'
import { isOpenTo } from '../team/caller'
import { ownId } from './ownership'

/**
 * Finds the id under which each conversation of one file is stored. Conversations that open alike, and two resumptions
 * of one session, come with one id. A stored run is replaced only by a longer form of itself, so the later one moves to
 * an id made from where the two part. `flush` stores the runs that have their ids so far.
 */
export function newIdAssigner(store: Store, owner: string, flush: () => Promise<void>) {
  const taken = new Set<string>()
  const copies = new Map<string, number>()
  const lineages = new LRUCache<string, Lineage>({ max: 1000 })

  async function idToUse(id: string): Promise<string> {
    const head = owner ? await store.head(id) : undefined
    return head && isOpenTo(owner, head) ? id : ownId(owner, id)
  }

  /** A file may hold one transcript many times, and each is a run. */
  function nextCopy(id: string): number {
    const copy = (copies.get(id) ?? 0) + 1
    copies.set(id, copy)
    return copy
  }

  async function storedLineage(id: string, isNamed: boolean): Promise<Lineage> {
    const known = lineages.get(id)
    if (known) return known
    if (taken.has(id)) await flush()
    let lineage = lineageOf([], isNamed)
    for (let from = 0; from < ((await store.head(id))?.eventCount ?? 0); from += EVENTS_PER_READ) {
      lineage = lineageOf(await store.events(id, from, EVENTS_PER_READ), isNamed, lineage)
      await pause()
    }
    if (taken.has(id)) lineages.set(id, lineage)
    return lineage
  }

  /** `head` is of the run under that id, and `isOutgrown` says that it is a longer form of this one. */
  async function place(run: ImportedRun): Promise<{ id: string; head?: RunHead; isOutgrown: boolean }> {
    const { isNamed = false, events } = run
    const givenId = await idToUse(run.id)
    const sharedId = run.sharedId === undefined ? givenId : await idToUse(run.sharedId)
    let own: Lineage | undefined
    // Version 1 stored runs that open alike under ids made from their order in the file.
    let id = sharedId !== givenId && !taken.has(givenId) && (await store.head(givenId)) ? givenId : sharedId
    for (let tries = 0; ; tries++) {
      const head = taken.has(id) ? undefined : await store.head(id)
      if (!taken.has(id) && (!head || head.digest === run.revision)) return { id, head, isOutgrown: false }
      own ??= lineageOf(events, isNamed)
      const stored = await storedLineage(id, isNamed)
      // Version 1 may have misread the file, and so have named another model or stored more events.
      const isVersion1 = head?.digest === null
      const { relation, parting } = relationOf(own, isVersion1 ? { ...stored, model: undefined } : stored, isNamed)
      const isPoorer = events.length < (head?.eventCount ?? 0) || own.metered < stored.metered
      const hasLess = relation === 'same' && !isVersion1 && isPoorer
      if (head && relation !== 'other') return { id, head, isOutgrown: relation === 'shorter' || hasLess }
      if (tries === 0 && id !== sharedId) id = sharedId
      else id = await idToUse(`t_${digestOf(`${id} ${relation === 'same' ? nextCopy(id) : parting}`)}`)
    }
  }

  return async (run: ImportedRun) => {
    const found = await place(run)
    taken.add(found.id)
    return found
  }
}
