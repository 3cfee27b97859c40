import { preview } from '../../base/format'
import { isJsonObject, type JsonObject, valuesIn } from '../../base/content'
import { bucketUsage } from '../messages/bucket-usage'
import type { Conversation, Message } from '../conversation'
import { readSettings, readUsage } from '../messages/exchange'
import { idsOf } from '../identity'
import { asList, type MaybeJson, objectOf, stringOf, timeOf } from '../json'
import { replyFieldsOf } from '../messages/langchain'
import { addMessage, isMessage, readMessages, unwrapped } from '../messages/messages'
import { pause } from '../../base/pause'

/** Why a list of messages is no provider's, though it looks so. It completes "it holds ". */
export interface Mismatch {
  mismatch: string
}

/** Whether a record that is no message of any provider's is still a part of the conversation, not a remark on it. */
export const mismatchIn = ({ role, type, info }: JsonObject): string | undefined => {
  const kind = stringOf(role ?? objectOf(info).role ?? type)
  return /^(user|human|assistant|model|ai|tool|function)$|message$|(tool|function).?(call|use|result|output|response)/i.test(
    kind,
  )
    ? `a record marked “${preview(kind, 40)}” whose content is in no known field`
    : undefined
}

/** The name of a field that holds token counts. */
const countsIn = (owner: JsonObject) =>
  Object.entries({ ...objectOf(owner.metadata), ...owner }).find(
    ([key, value]) =>
      /usage|^metrics$|^(input_?|total_?)?tokens$|^token_?count/i.test(key) && valuesIn(value).some(Number),
  )?.[0]

/** A history often keeps each response as it came. */
function addReplyFields(last: Message | undefined, message: JsonObject): void {
  const { usage, model, timestamp, id } = message
  if (last && timestamp) last.at = timeOf(timestamp)
  if (last?.role !== 'model') return
  if (message.response_metadata ?? message.usage_metadata) Object.assign(last, replyFieldsOf(message))
  else if (usage)
    Object.assign(last, {
      usage: 'cacheRead' in objectOf(usage) ? bucketUsage(objectOf(usage)) : readUsage(usage),
      model: stringOf(model),
      id: stringOf(id),
    })
}

const saltOf = (body: JsonObject) =>
  JSON.stringify(['id', 'conversation_id', 'session_id', 'task_id', 'trial'].map((key) => body[key] ?? ''))

/** The ids that these messages have as a bare transcript, which is how version 0.1 stored some agents' sessions. */
export const idsAsTranscript = (messages: JsonObject[]): string[] =>
  idsOf({ salt: saltOf({}), entries: readMessages(messages.slice(0, 50)) })

/** A transcript is read whole or not at all: with a call or a speaker missing, its bill would be wrong. */
export async function readTranscript(given: MaybeJson, body: JsonObject = {}): Promise<Conversation | Mismatch> {
  const messages: Message[] = []
  let counts = countsIn(body)
  for (const member of asList(given)) {
    await pause()
    const isOther = isJsonObject(member) && !isMessage(member) && !isMessage(unwrapped(member))
    const mismatch = isOther ? mismatchIn(member) : addMessage(messages, member)
    if (mismatch) return { mismatch }
    if (isOther) continue
    addReplyFields(messages.at(-1), unwrapped(member))
    counts ??= countsIn(objectOf(member))
  }
  const { system, tools } = readSettings(body)
  const isCounted = messages.some((message) => message.role === 'model' && message.usage)
  return {
    salt: saltOf(body),
    model: stringOf(body.model),
    entries: [{ role: 'setup', system, tools }, ...messages],
    notes:
      counts && !isCounted
        ? [
            `The file’s “${preview(counts, 40)}” is not a provider’s usage of one call, so tokens are estimated and may differ from it.`,
          ]
        : [],
  }
}
