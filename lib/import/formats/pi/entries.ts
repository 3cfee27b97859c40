import { type Content, type JsonObject, textContent } from '../../../base/content'
import { bucketUsage } from '../../messages/bucket-usage'
import { readContent } from '../../messages/content'
import { type Entry, type Reply } from '../../conversation'
import { numberOf, objectOf, stringOf, timeOf } from '../../json'
import { readMessages } from '../../messages/messages'

function billingOf({ usage, responseModel, model }: JsonObject) {
  const { total, totalFromProvider } = objectOf(objectOf(usage).cost)
  return {
    model: stringOf(responseModel ?? model),
    usage: bucketUsage(objectOf(usage)),
    costUsd: numberOf(total),
    chargedUsd: totalFromProvider ? numberOf(total) : null,
  }
}

/** pi leaves a failed or aborted reply out of later requests. */
function replyEntries(message: JsonObject, at: number | null): Entry[] {
  const [said] = readMessages({ role: 'assistant', content: message.content ?? null })
  const finish = stringOf(message.stopReason)
  const reply: Reply = {
    role: 'model',
    parts: said?.role === 'model' ? said.parts : [],
    id: stringOf(message.responseId) || undefined,
    startedAt: timeOf(message.timestamp),
    at,
    finish,
    ...billingOf(message),
  }
  if (finish === 'error' || finish === 'aborted') reply.error = stringOf(message.errorMessage) || `Request ${finish}`
  return finish === 'aborted' ? [reply, { role: 'stop', reason: 'cancelled', at }] : [reply]
}

/** What the model is told besides a person's words and tools' results, without the line that pi puts in front. */
function injectedIn(message: JsonObject): Content {
  if (message.excludeFromContext) return []
  const isCommand = message.role === 'bashExecution'
  return isCommand
    ? textContent(`${stringOf(message.command)}\n${stringOf(message.output)}`)
    : readContent(message.summary ?? message.content)
}

/** What a line of a session adds to the conversation. */
export function entriesOf(line: JsonObject): Entry[] {
  const message = objectOf(line.message ?? line)
  const at = timeOf(line.timestamp)
  if (message.role === 'assistant') return replyEntries(message, at)
  if (message.role === 'system') return []
  if (message.role === 'user' || message.role === 'toolResult')
    return readMessages(message).map((entry) => Object.assign(entry, { at }))
  const content = /^(message|custom_message|compaction|branch_summary)$/.test(stringOf(line.type))
    ? injectedIn(message)
    : []
  return content.length > 0 ? [{ role: 'user', injected: true, content, at }] : []
}

/** A model call outside the conversation: for a summary, to keep the cache warm, or by a tool. `model` is the session's. */
export function sideCallOf(line: JsonObject, model: string): Reply | undefined {
  const message = objectOf(line.message ?? line)
  const billing = billingOf(message)
  if (message.role === 'assistant' || !billing.usage) return undefined
  const summary = stringOf(line.summary)
  return {
    role: 'model',
    agent: {},
    at: timeOf(line.timestamp),
    parts: summary ? [{ type: 'text', text: summary }] : [],
    unrecorded: summary ? undefined : 'content',
    finish: 'stop',
    ...billing,
    model: billing.model || (summary && model),
  }
}
