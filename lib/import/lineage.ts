import { textOf } from '../base/content'
import type { RunEvent } from '../trace/events'
import { openingOf } from './build/fingerprints'
import { digestOf, isRandomId } from './identity'
import { stringOf } from './json'

export interface Lineage {
  /** The steps of a run's main thread, as fingerprints. It only grows as the conversation goes on. */
  steps: string[]
  model?: string
  /** How many of its calls have reported usage. */
  metered: number
}

/**
 * A session that its source names is followed by its replies alone, as its file may rewrite the rest. A transcript with
 * no name is nothing but what was said in it.
 */
function stepsOf(events: readonly RunEvent[], isNamed: boolean): string[] {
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

/** With `known`, the lineage of the events before these. */
export function lineageOf(events: readonly RunEvent[], isNamed: boolean, known?: Lineage): Lineage {
  const [first] = events
  return {
    steps: (known?.steps ?? []).concat(stepsOf(events, isNamed)),
    model: first?.type === 'run-started' ? first.setup.model.choice.id : known?.model,
    metered: (known?.metered ?? 0) + events.filter((event) => 'usage' in event && event.usage).length,
  }
}

/** A reply is known by its id, if that is no mere counter. A file may give it only later. Else it is known by how it opens. */
function isSameReply(step: string, other = ''): boolean {
  const [opening, id] = step.split('\n')
  const [otherOpening, otherId] = other.split('\n')
  if (!id || !otherId) return other !== '' && opening === otherOpening
  return id === otherId && (isRandomId(id) || !opening || !otherOpening || opening === otherOpening)
}

/** Whether `longer` begins with all of `shorter`. With `gaps`, it may have more steps in between. */
function holds(longer: string[], shorter: string[], gaps: boolean): boolean {
  if (!gaps) return shorter.every((step, index) => step === longer[index])
  let found = 0
  for (const step of longer) if (isSameReply(step, shorter[found])) found++
  return found >= shorter.length
}

/** How `own` relates to `other`, with its step at the first place where they differ. */
export function relationOf(
  { steps: own, model }: Lineage,
  { steps: other, model: otherModel }: Lineage,
  isNamed: boolean,
) {
  if (!isNamed && model && otherModel && model !== otherModel) return { relation: 'other', parting: model } as const
  const isLonger = holds(own, other, isNamed)
  const isShorter = holds(other, own, isNamed)
  const relation = isLonger ? (isShorter ? 'same' : 'longer') : isShorter ? 'shorter' : 'other'
  const place = own.findIndex((step, index) => (isNamed ? !isSameReply(step, other[index]) : step !== other[index]))
  return { relation, parting: `${place} ${own[place] ?? own.length}` } as const
}
