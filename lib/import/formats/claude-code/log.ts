import type { SessionLinks } from '../../../trace/files/session-file'
import type { Agent, Conversation, Entry, Reply, SetupChange, TraceCall } from '../../conversation'

/** What one of a session's files holds: the session itself, a sub-agent, or a call made beside them. */
export interface SessionLog {
  key?: string
  links: SessionLinks
  entries: Entry[]
  /** By their `uuid`. */
  rows: Map<string, Row>
  /** One API message is written as one row for each of its parts. */
  replies: Map<string, Reply>
  /** The session that each reply was made in. */
  origins: Map<Reply, string>
  /** The last reply before each compaction whose call is in a side file. */
  compacted: Reply[]
  /** The iterations that were added as calls of their own. */
  iterations: Set<string>
  /** The calls that may start a sub-agent, by id and by prompt. */
  calls: Map<string, TraceCall[]>
  /** The sub-agents whose rows stand among the main thread's. */
  agents: Map<string, Agent>
  /** System prompts and catalogs by their hash, and each request's by its id. */
  shapes: Map<string, SetupChange>
  requests: Map<string, { shape?: SetupChange; at: number | null }>
  shape?: SetupChange
  snapshot?: SetupChange
  /** The one that the last reply was sent. */
  sent?: SetupChange
  /** A person, or the parent agent, has sent a message. */
  opened?: boolean
  /** The model is also sent the parent's context, which the file leaves out. */
  continues?: boolean
  model?: string
  labels?: Conversation['labels']
  total?: Conversation['total']
}

/** What a later row inherits from the row that it names as its parent. */
export interface Row {
  log: SessionLog
  parent?: Row
  agent?: Agent
  at: number | null
  /** The messages that it holds or adds to. */
  entries: Entry[]
  /** How many entries the log had after it. */
  count: number
  /** A person's message already follows it. */
  followed?: boolean
}

export const newLog = (id: string, parent?: string, rows = new Map<string, Row>()): SessionLog => ({
  links: { id, ...(parent !== undefined && { parent }), spawns: [] },
  entries: [],
  rows,
  replies: new Map(),
  origins: new Map(),
  compacted: [],
  iterations: new Set(),
  calls: new Map(),
  agents: new Map(),
  shapes: new Map(),
  requests: new Map(),
})

export function addTo(row: Row, entry: Entry): void {
  entry.agent = row.agent
  entry.at = row.at
  row.entries.push(entry)
  row.log.entries.push(entry)
}
