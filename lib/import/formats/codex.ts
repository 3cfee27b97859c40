import { isJsonObject, type Json, type JsonObject, textContent, textOf } from '../../trace/content'
import { NO_USAGE, type Usage } from '../../trace/reply'
import { callsOf, type Conversation, type Entry, type Format, type Message, type Reply } from '../conversation'
import { type Loose, numberOf, objectOf, stringOf, timeOf } from '../json'
import { readMessages } from '../messages'

interface Rollout {
  key: string
  entries: Entry[]
  notes: string[]
  model?: string
  /** The reply that further items join, and the latest one if it has no usage yet. */
  open?: Reply
  unpaid?: Reply
  /** Older versions write a call's usage before its items. */
  early?: Usage
  /** The running total. */
  spent: Usage
  /** When a fork was made. What it replays of its parent is older. */
  forkedAt?: number
  replaying?: boolean
}

const INJECTED =
  /^\s*(?:<(?:environment_context|user_instructions|subagent_notification|turn_aborted|user_shell_command|skill)\b|# AGENTS\.md instructions)/
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)/m
/** A fork's copy of its parent is stamped with the moment it was written, with no gap as long as this. */
const REPLAY_MS = 1000

const isHeader = (line: JsonObject) =>
  line.type === 'session_meta' ||
  (line.type === undefined && typeof line.id === 'string' && 'timestamp' in line && 'instructions' in line)

function usageIn(value: Loose): Usage {
  const counts = objectOf(value)
  return {
    ...NO_USAGE,
    inputTokens: numberOf(counts.input_tokens),
    outputTokens: numberOf(counts.output_tokens),
    cacheReadTokens: numberOf(counts.cached_input_tokens),
    reasoningTokens: numberOf(counts.reasoning_output_tokens),
  }
}

function growthOf(total: Usage, before: Usage): Usage {
  const grown = (key: keyof Usage) => total[key] && total[key] - (before[key] ?? 0)
  return {
    ...total,
    inputTokens: grown('inputTokens'),
    outputTokens: grown('outputTokens'),
    cacheReadTokens: grown('cacheReadTokens'),
    reasoningTokens: grown('reasoningTokens'),
  }
}

/** A call that was paid for and left no item, such as the one that writes a summary. */
function addSilentCall(rollout: Rollout): void {
  const { early: usage, model } = rollout
  if (usage) rollout.entries.push({ role: 'model', parts: [], usage, model, lacks: 'content' })
  rollout.early = undefined
}

/** The event repeats, so it stands for a call only when the running total has changed. */
function addUsage(rollout: Rollout, info: JsonObject): void {
  const total = usageIn(info.total_token_usage ?? info.last_token_usage)
  const before = rollout.spent
  if (
    total.inputTokens === null ||
    (total.inputTokens === before.inputTokens && total.outputTokens === before.outputTokens)
  )
    return
  rollout.spent = total
  const usage = info.last_token_usage ? usageIn(info.last_token_usage) : growthOf(total, before)
  if (rollout.replaying || !usage.inputTokens) return
  if (rollout.unpaid) rollout.unpaid.usage = usage
  else {
    addSilentCall(rollout)
    rollout.early = usage
  }
  rollout.open = rollout.unpaid = undefined
}

function exitCodeOf(output: string): string | undefined {
  return (
    output.startsWith('{"output"')
      ? /"exit_code": ?(-?\d+)/.exec(output.slice(-200))
      : EXIT_CODE.exec(output.slice(0, 300))
  )?.[1]
}

function addItem(rollout: Rollout, message: Message, at: number | null): void {
  const { entries, open } = rollout
  const startedAt = entries.at(-1)?.at
  Object.assign(message, { at, copied: rollout.replaying })
  if (message.role === 'model') {
    for (const call of callsOf(message)) call.at = rollout.early || (open && !rollout.unpaid) ? null : at
    if (open) {
      for (const part of message.parts) open.parts.push(part)
      open.at = at
      return
    }
    rollout.open = Object.assign(message, { startedAt, model: rollout.model, usage: rollout.early })
    rollout.unpaid = rollout.early || rollout.replaying ? undefined : message
    rollout.early = undefined
  } else {
    const text = textOf(message.content ?? [])
    const code = message.role === 'tool' ? exitCodeOf(text) : undefined
    if (message.role === 'tool') message.failed = code === undefined ? undefined : code !== '0'
    else message.injected = INJECTED.test(text)
    if (message.role === 'user' && !message.injected) rollout.unpaid = undefined
    rollout.open = undefined
  }
  entries.push(message)
}

function compact(rollout: Rollout, { replacement_history: history, message }: JsonObject, at: number | null): void {
  addSilentCall(rollout)
  const kept: Message[] = history ? readMessages(history) : [{ role: 'user', content: textContent(stringOf(message)) }]
  rollout.entries.push({ role: 'edit', at, changes: 'drop all' })
  for (const each of kept) rollout.entries.push({ ...each, at, copied: true })
  rollout.open = undefined
}

function addLine(rollout: Rollout, line: JsonObject): void {
  const [payload, at] = [objectOf(line.payload), timeOf(line.timestamp)]
  // A turn's id is a version 7 UUID, which begins with the time at which the turn really ran.
  const born = /^([\da-f]{8})-([\da-f]{4})-7/.exec(stringOf(payload.turn_id))
  if (rollout.replaying && rollout.forkedAt) {
    const isOwnTurn = born && Number.parseInt(`${born[1]}${born[2]}`, 16) >= rollout.forkedAt
    if (isOwnTurn || (at ?? 0) - (rollout.entries.at(-1)?.at ?? 0) > REPLAY_MS)
      Object.assign(rollout, { replaying: false, open: undefined })
  }

  if (line.type === 'turn_context') rollout.model = stringOf(payload.model) || rollout.model
  else if (line.type === 'compacted') compact(rollout, payload, at)
  else if (payload.type === 'token_count') addUsage(rollout, objectOf(payload.info))
  else if (payload.type === 'turn_aborted' && !rollout.replaying)
    rollout.entries.push({ role: 'stop', at, reason: 'cancelled' })
  // The other event lines mirror the items.
  else if (line.type === 'response_item' || (line.type && !line.payload))
    for (const message of readMessages(line.payload ?? line)) addItem(rollout, message, at)
}

function startRollout(line: JsonObject): Rollout {
  const meta = objectOf(line.payload ?? line)
  const system = stringOf(objectOf(meta.base_instructions).text) || undefined
  const parent = stringOf(objectOf(objectOf(objectOf(meta.source).subagent).thread_spawn).parent_thread_id)
  const replaying = Boolean(meta.forked_from_id)
  return {
    key: meta.id ? `codex ${stringOf(meta.id)}` : '',
    entries: [{ role: 'setup', system, at: timeOf(line.timestamp) }],
    notes: [
      ...(parent ? [`This is a sub-agent of session ${parent}, which is in another file.`] : []),
      ...(replaying
        ? ['This session is a fork. What it copied from its parent is context here, and is not billed again.']
        : []),
    ],
    spent: NO_USAGE,
    forkedAt: timeOf(meta.timestamp) ?? undefined,
    replaying: replaying && timeOf(meta.timestamp) !== null,
  }
}

async function* read(records: AsyncIterable<Json>): AsyncGenerator<Conversation> {
  let rollout = startRollout({})
  for await (const line of records) {
    if (!isJsonObject(line)) continue
    if (!isHeader(line)) addLine(rollout, line)
    else if (!rollout.replaying && startRollout(line).key !== rollout.key) {
      addSilentCall(rollout)
      yield rollout
      rollout = startRollout(line)
    }
  }
  addSilentCall(rollout)
  yield rollout
}

export const codex: Format = {
  id: 'codex',
  label: 'Codex',
  detect: (line) =>
    isHeader(line) || line.record_type === 'state' || (line.type === 'response_item' && isJsonObject(line.payload)),
  read,
}
