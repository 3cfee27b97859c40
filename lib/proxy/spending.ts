import { textOf } from '../base/content'
import { priceCall } from '../cost/prices/price-call'
import { type Cost, joinCosts } from '../experiments/attempt'
import type { Account } from '../experiments/budget'
import { importedModelOf } from '../import/build/setup'
import type { Reply as ModelReply } from '../import/conversation'
import { objectOf } from '../import/json'
import { serviceTierOf } from '../trace/charge-of'
import { billedUsage } from '../trace/run'
import type { Meter } from './paid-call'
import { overhear } from './recording/overhear'
import { type Heard, HUNG_UP } from './recording/read-reply'
import type { Layer, ModelRequest, Reply, Send, Stop } from './send'
import { modelReplyOf } from './step/read-exchange'
import { modelOf } from './wires/setup'
import { finalError } from './wires/write-reply'

/** Of JSON, where a provider has not counted it. Tokens are rarely shorter. */
const BYTES_PER_TOKEN = 3
/** An image or a signature is not billed by its length. This much stands for about the most tokens that one makes. */
const ENCODED_BYTES = 15_000

/** Stands before model calls and other paid requests alike. */
export interface Limiter {
  layer: Layer
  meter: Meter
}

/** Ends a conversation with an error that no official SDK retries. The run records why, and no model call. */
export const stopWith = (next: Send, request: ModelRequest, stop: Stop): Promise<Reply> =>
  next({ ...request, stop, answer: finalError(request.wire, `Turnscope stopped this agent. ${stop.message}`) })

const isEncoded = (value: unknown): value is string =>
  typeof value === 'string' && value.length > ENCODED_BYTES && /^(?:data:[^,]*,)?[\w+/=-]+$/.test(value)

function inputOf({ json, body }: ModelRequest): number {
  const text = JSON.stringify(json(), (_, value: unknown) => (isEncoded(value) ? value.slice(0, ENCODED_BYTES) : value))
  return Math.ceil(Buffer.byteLength(json() ? text : body) / BYTES_PER_TOKEN)
}

/** The output limit that the request sets for itself. */
function longestOf({ json }: ModelRequest): number | undefined {
  const body = json() ?? {}
  const limits = [
    body.max_completion_tokens,
    body.max_output_tokens,
    body.max_tokens,
    objectOf(body.generationConfig).maxOutputTokens,
  ]
  return limits.filter((limit) => typeof limit === 'number').find((limit) => limit > 0)
}

const modelNamed = (name = '') => importedModelOf(name, false, Date.now())

/** The model that served is the one that is billed, if it has a price. */
function spentOn(reply: Omit<ModelReply, 'role'>, asked: string | undefined, estimatedInput: number) {
  const { usage = null, parts, tier, chargedUsd } = reply
  const model = modelNamed(reply.model).price ? modelNamed(reply.model) : modelNamed(asked)
  const said = textOf(parts) + parts.map((part) => (part.type === 'call' ? part.rawArgs : '')).join('')
  const tokens = Math.ceil(said.length / BYTES_PER_TOKEN)
  const started = { estimatedInput }
  const ended = { type: 'model-replied' as const, usage, parts, tokens, costUsd: null, tier: serviceTierOf(tier) }
  const { inputTokens, outputTokens } = billedUsage(started, ended)
  const priced = priceCall({ started, ended, model }, Date.now())
  const costUsd = chargedUsd ?? priced.costUsd
  const money = costUsd === null && priced.knownUsd ? { costUsd: priced.knownUsd, partial: 1 } : { costUsd }
  return { cost: { tokens: inputTokens + outputTokens, ...money } satisfies Cost, outputTokens }
}

/** A call that the agent gave up on counts as served, since the provider had begun on it. */
const wasServed = ({ head, failure }: Heard): boolean => (head ? head.status < 300 : failure === HUNG_UP)

interface Spending {
  account: Account
  /** Called for each request that finds no room. */
  refuse: () => Stop
  onEnd?: (request: ModelRequest, heard: Heard) => void
}

/** Charges each paid request to an account, and sends none that its limit has no room for. */
export function chargeTo({ account, refuse, onEnd }: Spending): Limiter {
  const layer: Layer = (next) => async (request) => {
    if (request.answer) return next(request)
    const asked = modelOf(request)
    const input = inputOf(request)
    const pay = await account.reserve(modelNamed(asked), input, longestOf(request))
    if (!pay) return stopWith(next, request, refuse())
    if (request.signal.aborted) pay()
    request.signal.throwIfAborted()
    const heard: Heard = { chunks: [] }
    return overhear(request, next, heard, () => {
      const head = { status: 200, headers: [], ...heard.head, body: [] }
      pay(wasServed(heard) ? spentOn(modelReplyOf(head, heard.chunks), asked, input) : undefined)
      onEnd?.(request, heard)
    })
  }
  const meter: Meter = {
    refusal: () => (account.hasRoom() ? undefined : refuse().message),
    add(call) {
      if (call.usage) account.paid = joinCosts(account.paid, spentOn({ ...call, parts: [] }, call.model, 0).cost)
    },
  }
  return { layer, meter }
}
