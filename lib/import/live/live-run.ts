import type { JsonObject } from '../../base/content'
import type { RunEvent } from '../../trace/events'
import type { RunLabels } from '../../trace/labels/labels'
import { PROXY_SOURCE } from '../../trace/traced'
import type { History } from '../assembler/history'
import type { Exchange } from '../assembler/span-record'
import type { OpenCall } from '../build/open-calls'
import { startCall } from '../build/results'
import { importedModelOf } from '../build/setup'
import { newShared, newThread, type RunDraft, type ThreadDraft } from '../build/thread'
import type { Message, Reply, Result, Stop } from '../conversation'
import type { Request } from '../messages/exchange'
import type { Pieces } from './pieces'
import { newRequestPacker } from './raw-requests'

/** A request on its way to a model. It holds no secret. */
export interface LiveRequest extends Request {
  messages: Message[]
  model: string
  tier?: string
  at: number
  /** How many holds the proxy has had so far. */
  holds?: number
  url: string
  pieces: Pieces
  labels?: RunLabels
  /** The client's own ids for the session, and for a sub-agent in it. */
  session?: string
  agent?: string
  /** The client says that it is no part of the conversation. */
  isAside?: boolean
  /** It was not sent, and ends its turn. */
  stop?: Pick<Stop, 'reason' | 'message'>
  /** The call whose reply a person kept from the agent. This request repeats it, to stop there or to reply otherwise. */
  overrules?: LiveCall
  /** The observations that stand in place of what their tools gave. */
  replaced?: Map<Message, Pick<Result, 'whole' | 'edited'>>
}

/** `raw` is what the run keeps of the response beside its parts. */
export type LiveReply = Reply & { raw?: JsonObject }

export interface LiveCall {
  request: LiveRequest
  thread: LiveThread
  /** Absent while it is under way. */
  reply?: LiveReply
}

/** The main thread of a run, a sub-agent or a side request. */
export interface LiveThread extends History {
  run: LiveRun
  draft: ThreadDraft
  /** The client's id for this sub-agent. */
  agentId?: string
  pending?: LiveCall
  last?: Exchange
  /** Of its last request. */
  holds?: number
  /** The keys by which a later request continues it. */
  offers: string[]
  isStopped?: boolean
}

/** A run whose events are written as its calls happen. They only grow. */
export interface LiveRun {
  id: string
  origin: Origin
  session?: string
  draft: RunDraft
  /** The main one is first. */
  threads: LiveThread[]
  /** Its only call, for as long as that may turn out to be a side request of a conversation that has yet to begin. */
  lone?: LiveCall
  /** The runs that it has taken in, until the store has removed them. */
  replaces: string[]
  /** The lines of raw requests that the store has not taken yet. */
  requestLines: string[]
  packRequest: ReturnType<typeof newRequestPacker>
  lastAt: number
}

/** What all runs of one proxy say of themselves. */
export interface Origin {
  /** The id of one launch of a command. A standing proxy has none. */
  launch?: string
  service?: string
  labels?: RunLabels
}

export function addThread(run: LiveRun, parent?: { call: OpenCall; thread: ThreadDraft }): LiveThread {
  const { draft, threads } = run
  if (parent) startCall(parent.thread, parent.call)
  // The number of the next event is a name that no thread has had, also before a restart.
  const name = threads.length === 0 ? undefined : (parent?.call.id ?? `agent-${draft.events.length}`)
  const own = newThread(draft, importedModelOf('', false, 0), name)
  const thread = { run, draft: own, entries: [], context: [], offers: [] }
  threads.push(thread)
  return thread
}

/** A run with no thread yet. The first event is a stand-in for `run-started` until its first request is read. */
export function newLiveRun(
  id: string,
  origin: Origin,
  events: RunEvent[] = [{ type: 'turn-resumed', seq: 0, at: null }],
): LiveRun {
  const shared = { ...newShared(PROXY_SOURCE), filter: { keys: [], shapes: false } }
  return {
    id,
    origin,
    draft: { ...shared, events, calls: new Map(), attempts: [], isRedacted: true },
    threads: [],
    replaces: [],
    requestLines: [],
    packRequest: newRequestPacker(events),
    lastAt: Date.now(),
  }
}

/** The tool calls of a thread's last reply that have no result yet. */
export const waitingCalls = ({ draft }: LiveThread): OpenCall[] =>
  draft.latest.filter(({ answered, copied }) => !answered && !copied)

/** Whether a model or a tool is at work in it. */
export const isBusy = (thread: LiveThread): boolean => thread.pending !== undefined || waitingCalls(thread).length > 0

export const exchangeOf = ({ system, tools, messages, continues }: LiveRequest, reply: Reply): Exchange => ({
  setup: { system, tools },
  context: messages,
  continues,
  reply,
})
