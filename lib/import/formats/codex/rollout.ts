import type { JsonObject } from '../../../base/content'
import { NO_USAGE, type Usage } from '../../../trace/reply'
import type { SessionLinks } from '../../../trace/files/session-file'
import type { Conversation, Entry, Reply } from '../../conversation'
import { numberOf, objectOf, stringOf, timeOf } from '../../json'
import { agentLabels } from '../agent-labels'

export interface Rollout {
  key: string
  session?: SessionLinks
  labels: Conversation['labels']
  entries: Entry[]
  notes: string[]
  system?: string
  tools: Map<string, JsonObject>
  model?: string
  /** The service tier that the turn asks for, and the thread's. */
  turnTier?: string
  threadTier?: string
  /** The reply that further items join, and the latest one if it has no usage yet. */
  open?: Reply
  awaitingUsage?: Reply
  /** Older versions write a call's usage before its items. */
  early?: Usage
  /** Newer versions write a record of each call, which the next count repeats. */
  recorded?: Usage
  /** The running total, and how much of its growth no call accounts for. */
  spent: Usage
  unexplained: number
  /** A command has failed since the last result. */
  commandFailed?: boolean
  /** A person, or the parent agent, has sent a message. */
  opened?: boolean
  /** A fork's running total begins at its parent's. */
  isFork: boolean
  /** When it was made, and its first own line where it says. What a fork replays of its parent comes before. */
  bornAt: number | null
  ownFrom: number | null
  replaying: boolean
}

/** A fork's copy of its parent is stamped with the moment it was written, with no gap as long as this. */
const REPLAY_MS = 1000

const FORK_NOTE = 'This session is a fork. What it copied from its parent is context here, and is not billed again.'
const BARE_FORK_NOTE =
  'This session is a fork, and its earlier messages are only in its parent’s file. They are billed here as input that is not in the trace. The file’s running total includes its parent’s calls, which this run leaves out.'

export function startRollout(line: JsonObject): Rollout {
  const meta = objectOf(line.payload ?? line)
  const id = stringOf(meta.id)
  const bornAt = timeOf(meta.timestamp)
  const system = stringOf(objectOf(meta.base_instructions).text) || undefined
  const spawn = objectOf(objectOf(objectOf(meta.source).subagent).thread_spawn)
  const parent = stringOf(spawn.parent_thread_id ?? meta.parent_thread_id)
  const isBare = meta.forked_from_ordinal_exclusive != null
  return {
    key: id && `codex ${id}`,
    session: id ? { id, ...(parent && { parent }), spawns: [] } : undefined,
    labels: agentLabels({
      project: meta.cwd,
      version: meta.cli_version,
      branch: objectOf(meta.git).branch,
    }),
    entries: [{ role: 'setup', system, at: timeOf(line.timestamp) }],
    notes: isBare ? [BARE_FORK_NOTE] : meta.forked_from_id && !parent ? [FORK_NOTE] : [],
    system,
    tools: new Map(),
    spent: NO_USAGE,
    unexplained: 0,
    isFork: Boolean(meta.forked_from_id),
    bornAt,
    ownFrom: numberOf(meta.subagent_history_start_ordinal),
    replaying: Boolean(meta.forked_from_id) && !isBare && bornAt !== null,
  }
}

/** Whether a later header is that of an ancestor whose history is replayed here, and not the start of another file. */
export function isReplayedHeader(rollout: Rollout, other: Rollout): boolean {
  const isParentFirst = rollout.entries.length === 1 && other.session && other.session.id === rollout.session?.parent
  return Boolean(isParentFirst) || (rollout.replaying && (other.bornAt ?? 0) <= (rollout.bornAt ?? 0))
}

/** Whether a line of a fork comes after what it replays. */
export function isOwnLine({ ownFrom, bornAt, entries }: Rollout, line: JsonObject): boolean {
  const ordinal = numberOf(line.ordinal)
  if (ownFrom !== null && ordinal !== null) return ordinal >= ownFrom
  // A turn's id is a version 7 UUID, which begins with the time at which the turn really ran.
  const born = /^([\da-f]{8})-([\da-f]{4})-7/.exec(stringOf(objectOf(line.payload).turn_id))
  if (born) return Number.parseInt(`${born[1]}${born[2]}`, 16) >= (bornAt ?? 0)
  return (timeOf(line.timestamp) ?? 0) - (entries.at(-1)?.at ?? 0) > REPLAY_MS
}
