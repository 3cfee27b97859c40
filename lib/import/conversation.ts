import type { Content, Json } from '../base/content'
import type { StopReason } from '../trace/events'
import type { CallPart, ReplyPart, Usage } from '../trace/reply'
import type { SessionLinks } from '../trace/files/session-file'
import type { RunLabels } from '../trace/labels/labels'

/** What a format's reader makes of one run. Only `buildRun` turns it into events. */
export interface Conversation {
  /** The source's own name for it. Without one, it is known by how it opens. */
  key?: string
  /** Tells apart conversations with no key that open alike. */
  salt?: string
  /** The ids of runs that version 0.1 made of the same file, by another reader. This one replaces them. */
  formerIds?: string[]
  /** The assembler made it, from records that were already redacted and had their own ids. */
  assembled?: boolean
  /** Another person's run may be assembled from the same records. */
  mayHaveTwin?: boolean
  service?: string
  /** Such as `project`, `version` and `user`. Make them with `labelsFrom`. */
  labels?: RunLabels
  /** Of the replies that name none. */
  model?: string
  entries: Entry[]
  /** Reported only for the whole run, or for its main thread. */
  total?: { usage: Usage; costUsd: number | null; mainThread?: boolean }
  /** Given where a session lies in several files, which are joined by it. */
  session?: SessionLinks
  notes?: string[]
}

/** A sub-agent. Its entries share this object. */
export interface Agent {
  call?: TraceCall
}

interface Placed {
  at?: number | null
  agent?: Agent
  /** It was in the context, but did not happen in this run. */
  copied?: boolean
}

export interface TextMessage extends Placed {
  role: 'user' | 'system'
  content: Content
  /** A program wrote it in the user's role, so it starts no turn. */
  injected?: boolean
  /** It opens a sub-agent that is also sent all that its parent's context holds. */
  continues?: boolean
}

export interface TraceCall extends CallPart {
  /** It was asked for in the reply's text, so it adds no tokens. */
  inText?: boolean
  /** When it was handed to the tool. */
  at?: number | null
  /** The tool's own record of the call. It is the observation too, unless a message holds that. */
  ran?: Result
}

export type TracePart = Exclude<ReplyPart, CallPart> | TraceCall

export interface Reply extends Placed {
  role: 'model'
  parts: TracePart[]
  startedAt?: number | null
  model?: string
  usage?: Usage | null
  /** What the source worked out by a price list of its own. */
  costUsd?: number | null
  /** The web searches that its calls had the provider run, in requests that the trace lacks. */
  searches?: number
  /** What the provider said that it charged. */
  chargedUsd?: number | null
  /** The provider's own word for a service tier or speed, such as `priority` or `fast`. */
  tier?: string
  /** The provider's own word. */
  finish?: string
  /** The provider's id for the response. With its time and usage, it tells a call that another file repeats. */
  id?: string
  /** Other calls of its file have the same `id`, as a mock's do. */
  hasSharedId?: boolean
  /** The source says that this call was made in another session, which this one was forked or resumed from. */
  inherited?: boolean
  /** A person wrote it in the model's place. */
  edited?: boolean
  error?: string
  /** The trace lacks what the model said, or the model call itself. */
  unrecorded?: 'content' | 'call'
}

export interface Result extends Placed {
  role: 'tool'
  id: string
  name: string
  /** Absent where it is not recorded. */
  content?: Content
  /** What the tool gave, where the proxy sent `content` in its place. `edited` if a person did that. */
  whole?: Content
  edited?: boolean
  startedAt?: number | null
  /** Absent where the source does not mark it either way. */
  failed?: boolean
  /** What the trace says of a failure whose `content` it lacks. The model was not shown this. */
  error?: string
}

export type Message = TextMessage | Reply | Result

/** What the model is sent from here on. A field that is absent stays as it was. */
export interface SetupChange extends Placed {
  role: 'setup'
  system?: string
  tools?: Json
}

export interface Edit extends Placed {
  role: 'edit'
  /** Each message's new content, or null to drop it. */
  changes: Map<Entry, Content | null> | 'drop all'
}

export interface Stop extends Placed {
  role: 'stop'
  reason: StopReason
  message?: string
}

export type Entry = Message | SetupChange | Edit | Stop

export const callsOf = ({ parts }: Reply): TraceCall[] => parts.filter((part) => part.type === 'call')

/** The `changes` of an edit that takes these entries out of the context. */
export const dropping = (entries: Entry[]) => new Map<Entry, Content | null>(entries.map((entry) => [entry, null]))

/** A call that was sent the conversation, and of which only the usage is recorded. It gets a thread of its own. */
export function sideCall(known: Partial<Reply>): [TextMessage, Reply] {
  const agent: Agent = {}
  return [
    { role: 'user', content: [], continues: true, agent, at: known.at },
    { role: 'model', parts: [], unrecorded: 'content', finish: 'stop', agent, ...known },
  ]
}
