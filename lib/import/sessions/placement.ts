import { groupBy } from '../../base/sum'
import { textOf } from '../../base/content'
import { callId, type CallPart } from '../../trace/reply'
import { objectOf, parsed, stringOf } from '../json'
import { isReply, type SessionPart } from './part'

/** A tool call that a sub-agent may stand under. */
interface Site {
  part: SessionPart
  /** Our own id for it, within its part. */
  id: string
  call: CallPart
  at: number
}

/** The sub-agents of one part: by the call that started each, and those that no call did, the earliest last. */
export interface Children {
  byCall: Map<string, SessionPart>
  detached: SessionPart[]
}

export const firstReplyAt = ({ events }: SessionPart): number => events.find(isReply)?.at ?? Infinity

function sitesIn(part: SessionPart): Site[] {
  const taken = new Set(part.file.threads.slice(1))
  return part.events.filter(isReply).flatMap(({ seq, at, parts }) =>
    parts.flatMap((call, index) => {
      const id = callId(seq, index)
      return call.type === 'call' && !taken.has(id) ? { part, id, call, at: at ?? 0 } : []
    }),
  )
}

function promptOf({ call: { rawArgs } }: Site): string {
  const args = objectOf(/"(?:prompt|message)"/.test(rawArgs) ? parsed(rawArgs) : undefined)
  return stringOf(args.prompt ?? args.message)
}

/**
 * Finds each sub-agent's place: under the call that a file names for it, or else the latest one that gave its prompt,
 * or else by time within its parent. `parts` begins with the main thread's.
 */
export function childrenOf(parts: [SessionPart, ...SessionPart[]]): Map<SessionPart, Children> {
  const [lead, ...sides] = parts
  const children = new Map<SessionPart, Children>(parts.map((part) => [part, { byCall: new Map(), detached: [] }]))
  const sites = sides.length > 0 ? parts.flatMap(sitesIn) : []
  const byId = groupBy(sites, ({ call }) => call.id)
  const byPrompt = groupBy(sites, promptOf)
  const spawns = new Map(parts.flatMap(({ file }) => file.spawns))
  const named = new Set(spawns.values())

  function attach(side: SessionPart, found: Site[] = []): boolean {
    const free = found.filter(({ part, id }) => part !== side && !children.get(part)?.byCall.has(id))
    const earlier = free.filter(({ at }) => at <= firstReplyAt(side))
    const { part, id } = earlier.toSorted((a, b) => b.at - a.at)[0] ?? free[0] ?? {}
    if (part && id) children.get(part)?.byCall.set(id, side)
    return part !== undefined
  }

  function attachByPrompt(side: SessionPart): boolean {
    const opening = side.events.find((event) => event.type === 'turn-started')
    const prompt = textOf(opening?.content ?? [])
    return (
      prompt !== '' &&
      attach(
        side,
        byPrompt.get(prompt)?.filter(({ call }) => !named.has(call.id)),
      )
    )
  }

  const detached = sides
    .filter(({ events }) => events.length > 0)
    .toSorted((a, b) => firstReplyAt(a) - firstReplyAt(b) || 0)
    .filter((side) => !attach(side, byId.get(spawns.get(side.file.id) || '-')))
    .filter((side) => !attachByPrompt(side))
  const byName = new Map(parts.map((part) => [part.file.id, part]))
  for (const side of detached.toReversed())
    children.get(byName.get(side.file.parent ?? '') ?? lead)?.detached.push(side)
  return children
}
