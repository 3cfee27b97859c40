import { textOf } from '../trace/content'
import type { RunEvent } from '../trace/events'
import { openingOf } from './build/fingerprints'
import { digestOf } from './identity'
import { stringOf } from './json'

/** What a run's main thread has been through, step by step. It only grows as the conversation goes on. */
export type Lineage = string[]

/**
 * A session that its source names is followed by its replies alone, as its file may rewrite the rest. A transcript with
 * no name is nothing but what was said in it.
 */
export function lineageOf(events: readonly RunEvent[], isNamed: boolean): Lineage {
  return events.flatMap((event) => {
    if (event.thread !== undefined) return []
    if (event.type === 'model-replied' && isNamed) return stringOf(event.raw.id) || openingOf(event.parts) || []
    if (isNamed) return []
    if (event.type === 'model-replied')
      return digestOf(event.parts.map((part) => ('text' in part ? part.text : part.name + part.rawArgs)).join())
    if (event.type === 'turn-started' || event.type === 'context-added') return digestOf(textOf(event.content))
    return event.type === 'call-observed' ? event.sha256 : []
  })
}

/** Whether `longer` begins with all of `shorter`. With `gaps`, it may have more steps in between. */
function holds(longer: Lineage, shorter: Lineage, gaps: boolean): boolean {
  if (!gaps) return shorter.every((step, index) => step === longer[index])
  let found = 0
  for (const step of longer) if (step === shorter[found]) found++
  return found >= shorter.length
}

/** What `own` is to `other`, and what it has at the first place where they differ. */
export function compareLineage(own: Lineage, other: Lineage, isNamed: boolean) {
  const [isLonger, isShorter] = [holds(own, other, isNamed), holds(other, own, isNamed)]
  const relation = isLonger ? (isShorter ? 'same' : 'longer') : isShorter ? 'shorter' : 'other'
  const place = own.findIndex((step, index) => step !== other[index])
  return { relation, parting: `${place} ${own[place] ?? own.length}` } as const
}
