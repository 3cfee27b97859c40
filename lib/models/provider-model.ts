import type { LanguageModelV4FinishReason } from '@ai-sdk/provider'
import { formatMs } from '../base/format'
import { chargeOf, serviceTierOf } from '../trace/charge-of'
import { JsonObject } from '../base/content-schema'
import type { ModelError, Usage } from '../trace/reply'
import { modelName, type ModelChoice } from '../scenario/model'
import { LONGEST_REPLY, openAiLimit, SAFE_OUTPUT_LIMIT } from './adapters/adapter'
import { connectProvider, ProviderFailure } from './connection'
import { readChunk, type Envelope } from './reply/envelope'
import { explainError, STOPPED } from './reply/explain-error'
import { at, parseJson, textAt } from '../base/json-path'
import type { Model, ModelRequest } from './model'
import { openStream } from './open-stream'
import { wireOf } from './providers'
import { replyReader } from './reply/reply-reader'
import { sentTools } from './request/sent-tools'
import { addUsage, usageOf } from '../trace/usage-of'

/** How long a provider may send nothing. A model can think, or a local one load, for minutes. */
export const IDLE_MS = 300_000
/** How often a reply that Anthropic paused for its own tools is continued. */
const MOST_PAUSES = 5
const MOST_KEPT_BODY = 8000

/** Finish words for a reply that went wrong, from Gemini, OpenRouter, DeepSeek and vLLM. */
const FAILED_FINISH = /error|abort|malformed|unexpected|too_many|missing|insufficient/i

/** The statuses with which servers turn down an output limit. */
const TOO_MUCH = [400, 402, 413, 422]

/** No connection was made. */
const UNREACHED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN)$/

type Ending = { finish: 'stop' | 'length' | 'refusal' } | { error: ModelError }
type Reader = ReturnType<typeof replyReader>

/** One request and its stream. Whatever went wrong is returned as `failure`. */
async function exchange(choice: ModelChoice, key: string | undefined, request: ModelRequest, reader: Reader) {
  const envelope: Envelope = { reasoningDetails: [] }
  let reason: LanguageModelV4FinishReason | undefined
  let failure: unknown
  let isSent = false

  const stop = new AbortController()
  const abort = () => stop.abort()
  const idle = setTimeout(() => stop.abort(new Error(`nothing arrived for ${formatMs(IDLE_MS)}`)), IDLE_MS)
  request.signal.addEventListener('abort', abort)
  try {
    request.signal.throwIfAborted()
    const connection = connectProvider(choice, key)
    const fetchStream: typeof fetch = async (url, init) => {
      isSent = true
      const response = await connection.fetch(url, init).catch((error: unknown) => {
        isSent = !UNREACHED.test(textAt(error, 'code') ?? '')
        throw error
      })
      if (!/json|html/.test(response.headers.get('content-type') ?? '')) return response
      // A web page or an error, unless the server mislabelled its stream.
      const body = await response.text()
      if (/^data:/m.test(body)) return new Response(body)
      throw new ProviderFailure(200, body)
    }
    const stream = await openStream(choice, { ...connection, fetch: fetchStream }, { ...request, signal: stop.signal })
    const events = stream.getReader()
    for (let next = await events.read(); !next.done; next = await events.read()) {
      const event = next.value
      idle.refresh()
      reader.read(event)
      if (event.type === 'raw') readChunk(envelope, event.rawValue)
      // A package reports a stream with no finish as an error, which is a lost connection to us.
      if (event.type === 'error' && !textAt(event.error, 'message')?.includes('without a finish'))
        failure ??= event.error
      if (event.type !== 'finish') continue
      reason = event.finishReason
      // Google's package may join several requests into one stream, and only it has their sum.
      if (wireOf(choice) === 'gemini') envelope.usage = JsonObject.safeParse(event.usage.raw).data ?? envelope.usage
    }
  } catch (error) {
    // The packages throw an error event that comes before any output, and keep its chunk as the body.
    const chunk = parseJson(textAt(error, 'responseBody') ?? '')
    readChunk(envelope, chunk)
    if (chunk) envelope.error ??= { error: chunk }
    failure = error
    abort()
  } finally {
    clearTimeout(idle)
    request.signal.removeEventListener('abort', abort)
  }
  if (envelope.error) failure = new ProviderFailure(200, JSON.stringify(envelope.error))
  if (!envelope.finish) failure ??= new Error('the reply broke off before its end')
  return { envelope, reason, failure, isSent }
}

/** What the budgets leave is sent to a model whose own limit is not known, and may be more than it takes. */
function mayHaveRefusedLimit(choice: ModelChoice, request: ModelRequest, failure: unknown): boolean {
  const { maxOutputTokens: limit = Infinity, isLimitFirm } = request
  if (!(failure instanceof ProviderFailure) || !TOO_MUCH.includes(failure.status) || isLimitFirm) return false
  const isKnown = choice.maxOutputTokens || openAiLimit(choice.id) || ['anthropic', 'gemini'].includes(wireOf(choice))
  return !isKnown && limit > SAFE_OUTPUT_LIMIT && limit < LONGEST_REPLY
}

function endingOf({ finish = '', finishDetail = '' }: Envelope, reason?: LanguageModelV4FinishReason): Ending {
  if (FAILED_FINISH.test(finish)) {
    const message = `The model's reply went wrong. It may do better on another try. The provider said: ${finish} ${finishDetail}`
    return { error: { kind: 'reply', message: message.trim(), retryable: true } }
  }
  if (reason?.unified === 'content-filter' || finish === 'refusal') return { finish: 'refusal' }
  const cut = /^(length|max_(output_)?tokens|model_length|model_context_window_exceeded|incomplete|pause_turn)$/i
  return { finish: reason?.unified === 'length' || cut.test(finish) || cut.test(finishDetail) ? 'length' : 'stop' }
}

function rawOf({ id, model, finish, finishDetail, usage }: Envelope, failure: unknown): JsonObject {
  const failed = failure instanceof ProviderFailure && {
    status: failure.status,
    body: failure.body.slice(0, MOST_KEPT_BODY),
  }
  return JSON.parse(JSON.stringify({ id, model, finish, finishDetail, usage, ...failed }))
}

/** A model at a provider. `key` goes to the choice's address and nowhere else, and the environment is never read. */
export function providerModel(choice: ModelChoice, key: string | undefined): Model {
  return async (request) => {
    const { context, maxOutputTokens: budget, signal } = request
    const reader = replyReader(request.onDelta)
    const paused: JsonObject[] = []
    let usage: Usage | null = null
    let next = request
    for (;;) {
      const { envelope, reason, failure, isSent } = await exchange(choice, key, next, reader)
      if (mayHaveRefusedLimit(choice, next, failure)) {
        next = { ...next, maxOutputTokens: undefined }
        continue
      }
      const reported = usageOf(wireOf(choice), envelope.usage)
      // The output count of an unfinished stream is only its start.
      const known = reported && !envelope.finish ? { ...reported, outputTokens: null, reasoningTokens: null } : reported
      usage = addUsage(usage, known)

      const attempt = { ...choice, toolNames: context.tools.map((tool) => tool.name) }
      const ending = failure
        ? { error: signal.aborted ? STOPPED : explainError(failure, attempt) }
        : endingOf(envelope, reason)
      const parts = reader
        .finish(envelope, at(ending, 'finish') !== 'stop')
        .map((part) => (part.type === 'call' ? sentTools(context.tools, choice).ourCall(part) : part))
      const raw = { ...rawOf(envelope, failure), ...(!isSent && { unsent: true }) }
      const billing = { tier: serviceTierOf(envelope.tier), chargedUsd: chargeOf(envelope.usage) }
      const left = budget === undefined ? undefined : budget - (usage?.outputTokens ?? 0)
      const resumes = !failure && envelope.finish === 'pause_turn' && !parts.some((part) => part.type === 'call')
      if (!resumes || paused.length === MOST_PAUSES || (left ?? 1) <= 0)
        return { parts, usage, raw: paused.length ? { ...raw, paused } : raw, ...billing, ...ending }

      paused.push(raw)
      const soFar = { kind: 'model', seq: 0, tokens: 0, parts, signedFor: modelName(choice) } as const
      next = { ...request, maxOutputTokens: left, context: { ...context, items: [...context.items, soFar] } }
    }
  }
}
