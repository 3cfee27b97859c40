import { preview } from '../../base/format'
import { MOST_USD, serviceTierOf } from '../../trace/charge-of'
import type { StopReason } from '../../trace/events'
import { callId, type CallPart, type ModelError, type ReplyPart, type Usage, usageFrom } from '../../trace/reply'
import type { Reply, TraceCall, TracePart } from '../conversation'
import { MAX_DEPTH, parsed } from '../json'
import { openCalls } from './open-calls'
import { clean, type RunDraft, emit, inputOf, recordSetup, type ThreadDraft } from './thread'

const ERROR_KINDS: [ModelError['kind'], RegExp][] = [
  ['stopped', /\b(abort|cancel|interrupt|stream ended before)/i],
  ['rate-limit', /rate.?limit|\b429\b|throttl/i],
  ['overloaded', /overloaded|\b5\d\d\b/i],
  ['network', /timed? ?out|connection/i],
  ['context', /context.(length|window)|too long/i],
]

function errorOf(message: string): ModelError {
  return { kind: ERROR_KINDS.find(([, pattern]) => pattern.test(message))?.[0] ?? 'request', message, retryable: false }
}

function finishOf({ finish = '' }: Reply) {
  if (/length|max_?(output_)?tokens/i.test(finish)) return 'length'
  return /refusal|content.filter|safety|prohibited|blocklist/i.test(finish) ? 'refusal' : 'stop'
}

/** How the turn ends if nothing follows this reply. */
function stopReasonOf(reply: Reply, asks: boolean): StopReason | undefined {
  const { finish = '', parts, unrecorded, error } = reply
  if (error !== undefined) return 'model-error'
  if (asks || /tool|function|pause/i.test(finish)) return undefined
  if (finishOf(reply) !== 'stop') return finishOf(reply) === 'length' ? 'truncated' : 'refused'
  return (unrecorded ? /stop|end|complete/i.test(finish) : parts.some(({ type }) => type === 'text'))
    ? 'answered'
    : undefined
}

const bareCall = ({ inText, ran, at, ...call }: TraceCall): CallPart => call

function cleanParts(draft: RunDraft, given: TracePart[]) {
  const removed: string[] = []
  const billed: ReplyPart[] = []
  const parts = given.map((part): ReplyPart => {
    const { value, removed: lost } = clean(draft, part.type === 'call' ? bareCall(part) : part)
    for (const kind of lost) removed.push(kind)
    if (part.type !== 'call' || !part.inText) billed.push(value)
    // Whoever folds the run parses the arguments, so nesting is refused here.
    if ('rawArgs' in value && value.rawArgs.length > MAX_DEPTH) parsed(value.rawArgs)
    return value.type === 'call' && lost.length > 0 ? { ...value, damage: 'secret' } : value
  })
  return { parts, removed, tokens: draft.count(billed) }
}

/** A count that no provider could report is left unknown. */
export function plausible(usage: Usage): Usage {
  const count = (value: number | null) => (value !== null && value >= 0 && value < 1e12 ? Math.round(value) : null)
  return usageFrom((key) => count(usage[key] ?? null))
}

/** Records that a model call has begun. The thread's next reply ends it. */
export function startAttempt(thread: ThreadDraft, at?: number | null) {
  recordSetup(thread, at)
  return (thread.started = emit(thread, { type: 'model-started', estimatedInput: inputOf(thread) }, at))
}

function emitAttempt(
  thread: ThreadDraft,
  reply: Reply,
  { parts, tokens, removed }: ReturnType<typeof cleanParts>,
): number {
  const { draft, wanted } = thread
  const started = thread.started ?? startAttempt(thread, reply.startedAt)
  thread.started = undefined
  const {
    value: [id, finish, message],
    removed: lost,
  } = clean(draft, [reply.id, reply.finish, reply.error])
  const webSearches = (reply.usage?.webSearches ?? 0) + (reply.searches ?? 0)
  const usage = reply.usage ? plausible({ ...reply.usage, webSearches }) : null
  const isCharged = typeof reply.chargedUsd === 'number' && reply.chargedUsd >= 0 && reply.chargedUsd < MOST_USD
  const stated = reply.costUsd && reply.costUsd > 0 && reply.costUsd < MOST_USD ? reply.costUsd : null
  const costUsd = isCharged ? (reply.chargedUsd ?? null) : stated
  const raw = { id: id ?? null, finish: finish ?? null }
  const ended = emit(
    thread,
    message === undefined
      ? { type: 'model-replied', finish: finishOf(reply), parts, tokens, usage, costUsd, raw }
      : { type: 'model-failed', error: errorOf(message), parts, tokens, usage, costUsd, raw },
    reply.at,
    removed.concat(lost),
  )
  if (reply.unrecorded) Object.assign(ended, { unrecorded: true })
  if (isCharged) Object.assign(ended, { charged: true })
  const tier = serviceTierOf(reply.tier)
  if (tier) Object.assign(ended, { tier })
  if (reply.inherited) Object.assign(ended, { inherited: true })
  draft.attempts.push({ started, ended, model: wanted.model, hasSharedId: reply.hasSharedId })
  return ended.seq
}

export function emitReply(thread: ThreadDraft, reply: Reply): void {
  const { draft } = thread
  const { copied = false, error, at } = reply
  const cleaned = cleanParts(draft, reply.parts)
  const { parts, tokens, removed } = cleaned
  let seq = draft.events.length
  if (copied) emit(thread, { type: 'context-added', as: { kind: 'model', parts }, content: [], tokens }, at, removed)
  else if (reply.unrecorded !== 'call') seq = emitAttempt(thread, reply, cleaned)
  else emit(thread, { type: 'calls-found', parts: parts.filter((part) => part.type === 'call'), tokens }, at, removed)

  const calls = reply.parts.flatMap((part, index) =>
    part.type === 'call' && error === undefined ? { id: callId(seq, index), part, copied } : [],
  )
  if (error === undefined) {
    thread.items.push({ kind: 'model', seq, tokens, parts, entry: reply })
    openCalls(thread, calls)
  }
  if (copied) return
  for (const call of calls) {
    draft.calls.set(call.part, { call, thread })
    if (call.part.ran) thread.ran.push(call)
  }
  const reason = stopReasonOf(reply, calls.length > 0)
  thread.ending = reason && { role: 'stop', reason, at, message: error && preview(clean(draft, error).value, 300) }
  thread.state = calls.length > 0 ? 'busy' : 'idle'
}
