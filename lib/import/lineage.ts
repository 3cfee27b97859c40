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
    if (event.type === 'model-replied' && isNamed) {
      const step = `${openingOf(event.parts)}\n${stringOf(event.raw.id)}`
      return step === '\n' ? [] : step
    }
    if (isNamed) return []
    if (event.type === 'model-replied')
      return digestOf(event.parts.map((part) => ('text' in part ? part.text : part.name + part.rawArgs)).join())
    if (event.type === 'turn-started' || event.type === 'context-added') return digestOf(textOf(event.content))
    return event.type === 'call-observed' ? event.sha256 : []
  })
}

/** A reply is known by its id. A file may give that only later, and then it is known by how it opens. */
function isSameReply(step: string, other = ''): boolean {
  const [[opening, id], [otherOpening, otherId]] = [step.split('\n'), other.split('\n')]
  return id && otherId ? id === otherId : other !== '' && opening === otherOpening
}

/** Whether `longer` begins with all of `shorter`. With `gaps`, it may have more steps in between. */
function holds(longer: Lineage, shorter: Lineage, gaps: boolean): boolean {
  if (!gaps) return shorter.every((step, index) => step === longer[index])
  let found = 0
  for (const step of longer) if (isSameReply(step, shorter[found])) found++
  return found >= shorter.length
}

/** What `own` is to `other`, and what it has at the first place where they differ. */
export function compareLineage(own: Lineage, other: Lineage, isNamed: boolean) {
  const [isLonger, isShorter] = [holds(own, other, isNamed), holds(other, own, isNamed)]
  const relation = isLonger ? (isShorter ? 'same' : 'longer') : isShorter ? 'shorter' : 'other'
  const place = own.findIndex((step, index) => (isNamed ? !isSameReply(step, other[index]) : step !== other[index]))
  return { relation, parting: `${place} ${own[place] ?? own.length}` } as const
}
