import { type JsonObject, textContent, textOf } from '../../../base/content'
import { callsOf, dropping, type Message, type Reply, type Result } from '../../conversation'
import { asList, numberOf, objectOf, objectsOf, parsed, stringOf } from '../../json'
import { readMessages } from '../../messages/messages'
import type { Rollout } from './rollout'
import { settingsOf, settleUsage } from './usage'

const INJECTED =
  /^\s*(?:<(?:environment_context|user_instructions|subagent_notification|turn_aborted|user_shell_command|skill)\b|# AGENTS\.md instructions)/
const EXIT_CODE = /^(?:Process exited with code|Exit code:) (-?\d+)/m
const EXIT_FIELD = /(?<!\\)"exit_code": ?(-?\d+)/
/** A custom tool takes free text, which its calls are given as `input`. */
const FREE_TEXT = { type: 'object', properties: { input: { type: 'string' } } }

/** A script's commands report their status to the script, which may or may not print it. */
function hasFailed({ content = [] }: Result, commandFailed = false): boolean | undefined {
  const text = textOf(content)
  if (text.startsWith('Script failed')) return true
  if (/^Script (?:completed|running)/.test(text)) {
    const printed = content.map((part) => ('text' in part && part.text[0] === '{' ? part.text.slice(0, 300) : ''))
    return commandFailed || printed.some((start) => Number(EXIT_FIELD.exec(start)?.[1] ?? 0) !== 0)
  }
  const code = text.startsWith('{"output"') ? EXIT_FIELD.exec(text.slice(-200)) : EXIT_CODE.exec(text.slice(0, 300))
  return code ? code[1] !== '0' : undefined
}

function addReply(rollout: Rollout, reply: Reply, at: number | null): void {
  const { entries, open, early, replaying } = rollout
  for (const call of callsOf(reply)) call.at = early || (open && !rollout.awaitingUsage) ? null : at
  if (open) {
    for (const part of reply.parts) open.parts.push(part)
    open.at = at
    return
  }
  rollout.open = Object.assign(reply, { startedAt: entries.at(-1)?.at, usage: early }, settingsOf(rollout))
  rollout.awaitingUsage = early || replaying ? undefined : reply
  rollout.early = undefined
  entries.push(reply)
}

function addMessage(rollout: Rollout, message: Message, at: number | null): void {
  const { replaying, session } = rollout
  Object.assign(message, { at, copied: replaying })
  if (message.role === 'model') return addReply(rollout, message, at)
  if (message.role === 'tool') {
    message.failed = hasFailed(message, rollout.commandFailed)
    rollout.commandFailed = false
    const text = textOf(message.content ?? [])
    const agentId = text.startsWith('{"agent_id"') && stringOf(objectOf(parsed(text)).agent_id)
    if (agentId && !replaying) session?.spawns.push([agentId, message.id])
  } else if (message.role === 'user') {
    const isTyped = !INJECTED.test(textOf(message.content))
    // A sub-agent has one turn, so only its first message opens one.
    message.injected = !isTyped || (session?.parent !== undefined && rollout.opened)
    rollout.opened ||= isTyped && !replaying
    if (isTyped) rollout.awaitingUsage = undefined
  }
  rollout.open = undefined
  rollout.entries.push(message)
}

function addTools({ tools, entries }: Rollout, item: JsonObject, at: number | null): void {
  for (const tool of objectsOf(item.tools).flatMap((each) => objectsOf(each.tools ?? each)))
    tools.set(stringOf(tool.name), tool.type === 'custom' ? { parameters: FREE_TEXT, ...tool } : tool)
  entries.push({ role: 'setup', tools: [...tools.values()], at })
}

/** The system prompt is both in the header and an item, and is sent once. Other agents' messages may be encrypted. */
function messagesOf(rollout: Rollout, item: JsonObject, at: number | null): Message[] {
  if (item.type === 'additional_tools') addTools(rollout, item, at)
  const isFromAgent = item.type === 'agent_message'
  const messages = readMessages(isFromAgent ? { content: objectsOf(item.content).filter(({ text }) => text) } : item)
  const [first] = messages
  if (first?.role !== 'system') return messages
  const kinds = asList(objectOf(item.internal_chat_message_metadata_passthrough).content_item_kinds)
  const system = textOf(first.content)
  if (system !== rollout.system && !kinds.includes('model.base_instructions')) return messages
  rollout.entries.push({ role: 'setup', system, at })
  return []
}

export function addItem(rollout: Rollout, item: JsonObject, at: number | null): void {
  for (const message of messagesOf(rollout, item, at)) addMessage(rollout, message, at)
}

export function compact(rollout: Rollout, { replacement_history: history, message }: JsonObject, at: number | null) {
  settleUsage(rollout)
  rollout.entries.push({ role: 'edit', at, changes: 'drop all' })
  const kept: Message[] = history
    ? objectsOf(history).flatMap((item) => messagesOf(rollout, item, at))
    : [{ role: 'user', content: textContent(stringOf(message)) }]
  for (const each of kept) rollout.entries.push({ ...each, at, copied: true })
  rollout.open = undefined
}

/** The person went back. The turns that leave the context stay paid for. */
export function rollBack({ entries }: Rollout, { num_turns: count }: JsonObject, at: number | null): void {
  const undone = new Set(
    entries.flatMap((entry) =>
      entry.role === 'edit' && entry.changes !== 'drop all' ? [...entry.changes.keys()] : [],
    ),
  )
  const turns = entries.filter(
    (entry) => entry.role === 'user' && !entry.injected && !entry.agent && !undone.has(entry),
  )
  const first = turns[Math.max(0, turns.length - (numberOf(count) ?? 0))]
  if (!first) return
  entries.push({ role: 'edit', at, changes: dropping(entries.slice(entries.indexOf(first))) })
}
