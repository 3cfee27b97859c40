import { groupBy } from '../../base/sum'
import type { Result, TraceCall } from '../conversation'

export interface OpenCall {
  /** Our own id. */
  id: string
  part: TraceCall
  copied: boolean
  started?: boolean
  answered?: boolean
}

/** A thread's calls that may yet get a result. Each list is in reverse order, so the next to answer is its last. */
export interface OpenCalls {
  /** Sources reuse ids, so an id means the latest reply's calls that have it. */
  byId: Map<string, OpenCall[]>
  /** Of the latest reply. */
  byName: Map<string, OpenCall[]>
  latest: OpenCall[]
}

export function openCalls(open: OpenCalls, calls: OpenCall[]): void {
  open.latest = calls.toReversed()
  open.byName = groupBy(open.latest, ({ part }) => part.name)
  for (const [id, same] of groupBy(open.latest, ({ part }) => part.id)) if (id) open.byId.set(id, same)
}

function nextOf(calls: OpenCall[] | undefined): OpenCall | undefined {
  while (calls?.at(-1)?.answered) calls.pop()
  return calls?.at(-1)
}

/** The call that a result answers: by id, else by name, else by order. */
export function callFor({ byId, byName, latest }: OpenCalls, { id, name }: Result): OpenCall | undefined {
  const found = nextOf(byId.get(id)) ?? nextOf(byName.get(name))
  const next = nextOf(latest)
  return found ?? (id && next?.part.id ? undefined : next)
}
