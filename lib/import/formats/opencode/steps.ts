import { type Content, type JsonObject, textContent } from '../../../base/content'
import type { Usage } from '../../../trace/reply'
import { bucketUsage } from '../../messages/bucket-usage'
import { readContent } from '../../messages/content'
import type { Entry, Reply, Result, TracePart } from '../../conversation'
import { type MaybeJson, numberOf, objectOf, objectsOf, stringOf, timeOf } from '../../json'
import { callOf } from '../../messages/messages'

const count = (value: MaybeJson) => numberOf(value) ?? 0

/**
 * Today's counts do not overlap. Earlier versions kept the provider's own, in which the output includes reasoning
 * unless it is Gemini's, and before version 1 the input includes the cache unless it is Claude's.
 */
function usageOf(tokens: JsonObject, model: string, version: string): Usage | null {
  const { read: cacheRead, write: cacheWrite } = objectOf(tokens.cache)
  const input = count(tokens.input)
  const output = count(tokens.output)
  const reasoning = count(tokens.reasoning)
  const holdsCache = version.startsWith('0.') && !/claude/i.test(model) && input >= count(cacheRead)
  const outside = count(tokens.total) - input - output - count(cacheRead) - count(cacheWrite)
  const isBeside = tokens.total ? outside >= reasoning : reasoning > output || /gemini/i.test(model)
  return bucketUsage({
    input: holdsCache ? input - count(cacheRead) : input,
    output: isBeside ? output + reasoning : output,
    reasoning,
    cacheRead,
    cacheWrite,
  })
}

export const fileContent = ({ mime, url = null }: JsonObject): Content =>
  // A text file or a folder is also there as a text part.
  /^(text\/plain|application\/x-directory)$/.test(stringOf(mime)) ? [] : readContent([{ type: 'file', image_url: url }])

function partsOf(part: JsonObject): TracePart[] {
  const { type, text } = part
  if (type === 'tool') return [callOf(stringOf(part.callID), stringOf(part.tool), objectOf(part.state).input)]
  return (type === 'text' || type === 'reasoning') && text ? [{ type, text: stringOf(text) }] : []
}

function resultOf(part: JsonObject): Result[] {
  const { status, output, error, attachments, metadata, time } = objectOf(part.state)
  if (part.type !== 'tool' || (status !== 'completed' && status !== 'error')) return []
  const { exit, interrupted, output: partial } = objectOf(metadata)
  const text = output ?? (interrupted ? partial : undefined) ?? error
  return [
    {
      role: 'tool',
      id: stringOf(part.callID),
      name: stringOf(part.tool),
      content: [...textContent(stringOf(text)), ...objectsOf(attachments).flatMap(fileContent)],
      failed: status === 'error' || (typeof exit === 'number' && exit !== 0),
      startedAt: timeOf(objectOf(time).start),
      at: timeOf(objectOf(time).end),
    },
  ]
}

/** A step is one model call. Earlier versions keep all of a turn's steps in one message. */
function stepsOf(parts: JsonObject[]): JsonObject[][] {
  const steps: JsonObject[][] = [[]]
  for (const part of parts) {
    if (part.type === 'step-start' && steps.at(-1)?.some(({ type }) => type === 'step-start' || type === 'step-finish'))
      steps.push([])
    steps.at(-1)?.push(part)
  }
  return steps
}

/** An assistant message's replies and results, and the time at which each result was cleared from the context. */
export function assistantEntries(
  info: JsonObject,
  parts: JsonObject[],
  version: string,
  cleared: Map<Entry, number>,
): Entry[] {
  const model = stringOf(info.modelID)
  const time = objectOf(info.time)
  const error = objectOf(info.error)
  const steps = stepsOf(parts)
  const replies: Reply[] = []
  const entries = steps.flatMap((step, index): Entry[] => {
    const end = step.find(({ type }) => type === 'step-finish') ?? (steps.length === 1 ? info : {})
    const results = step.flatMap((part) => {
      const [result] = resultOf(part)
      const at = timeOf(objectOf(objectOf(part.state).time).compacted)
      if (result && at) cleared.set(result, at)
      return result ?? []
    })
    const usage = usageOf(objectOf(end.tokens), model, version)
    const reply: Reply = {
      role: 'model',
      parts: step.flatMap(partsOf),
      model,
      usage,
      costUsd: numberOf(end.cost),
      finish: stringOf(end.reason ?? end.finish) || undefined,
      startedAt: index === 0 ? timeOf(time.created) : null,
      // The message is completed only once its tools have run.
      at: results[0]?.startedAt ?? (index === steps.length - 1 ? timeOf(time.completed) : null),
    }
    // A command that the person ran is kept as a reply too.
    if (!usage && results.length > 0 && !step.some(({ type }) => type === 'step-start') && info.tokens)
      reply.unrecorded = 'call'
    replies.push(reply)
    return [reply, ...results]
  })
  const last = replies.at(-1)
  if (!last || !info.error) return last?.parts.length || last?.usage || replies.length > 1 ? entries : []
  const isAborted = error.name === 'MessageAbortedError'
  // An aborted reply stays in the context if it got as far as words or a call.
  if (!isAborted || last.parts.every(({ type }) => type === 'reasoning'))
    last.error = stringOf(objectOf(error.data).message) || stringOf(error.name)
  return isAborted ? [...entries, { role: 'stop', reason: 'cancelled', at: last.at }] : entries
}
