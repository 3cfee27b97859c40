import { stringify } from 'safe-stable-stringify'
import type { JsonObject } from '../../base/content'
import { InputError } from '../../base/input-error'
import { countTokens } from '../../cost/count-tokens'
import type { Variant } from '../../scenario/variant'
import type { EditStore } from '../../store/edit-store'
import { applyVariant } from '../../variants/apply-variant'
import { headerOf, withoutHeaders } from '../headers'
import { isCompaction } from '../model-request'
import type { Layer, ModelRequest, Reply, Send } from '../send'
import { openEditLog } from '../wires/edit-log'
import { keyOf } from '../wires/history'
import { newRequestSharer } from '../wires/with-body'
import { finalError, isListStream } from '../wires/write-reply'
import { contextOf, isKeptUpstream } from './continuation'
import { newObserver } from './observer'
import { canHideCalls, planner } from './plan'
import { putBack } from './put-back'
import { relayStream } from './relay-stream'
import { relayWhole } from './relay-whole'
import { newRounds } from './rounds'
import { upstreamRequest } from './upstream-request'

export interface VariantOptions {
  /** Without one, fetch rounds last as long as the process. */
  store?: EditStore
  /** Stores only what the client's next request cannot give again, for a proxy that records nothing. */
  storesLeast?: boolean
  /** Is told each problem once. */
  onProblem?: (message: string) => void
}

export interface VariantLayer {
  layer: Layer
  /** Await it before the store closes. */
  flush(): Promise<void>
}

const UNREAD = 'A request was passed on without the variant, because its body cannot be read as JSON.'
const NO_FETCHES = 'A request runs in the background or asks for several replies, so window only trims its results.'

/** Anthropic's `thread` leaves out the history and the tools. On this error, Claude Code sends them again. */
function refuseThread(): Reply {
  const message = "Turnscope's proxy needs the whole conversation to apply a variant. Send it without thread."
  const error = { type: 'invalid_request_error', message, details: { error_code: 'thread_unsupported_request' } }
  return { ...finalError('anthropic', message), body: [Buffer.from(JSON.stringify({ type: 'error', error }))] }
}

/** Applies a variant to every model call. Throws an `InputError` if a `pick` expression is wrong. */
export function openVariantLayer(
  variant: Variant,
  { store, storesLeast, onProblem }: VariantOptions = {},
): VariantLayer {
  const said = new Set<string>()
  const warn = (message: string) => void (said.has(message) || (said.add(message) && onProblem?.(message)))
  const { policy, tools, overrides, system, model } = variant
  const log = openEditLog({
    scope: keyOf(stringify([policy, tools, overrides, system, model])),
    store,
    onProblem: warn,
  })
  const show = newObserver(log, !storesLeast)
  const share = newRequestSharer()
  const planFor = planner(variant)
  const hasWindows = stringify([policy, overrides]).includes('window')
  let hasSeenTools = false

  // This checks the expressions and loads the tokenizer, before any reply streams.
  applyVariant(variant, [])
  countTokens(' ')
  const settings = Object.keys(model ?? {}).filter((key) => !['provider', 'id', 'price'].includes(key))
  if (settings.length > 0) warn(`The proxy changes only the id of the model, and leaves out: ${settings.join(', ')}.`)

  async function apply(given: ModelRequest, body: JsonObject, send: Send): Promise<Reply> {
    const { wire } = given
    const plan = planFor(body)
    if (!hasSeenTools && plan.hasTools && plan.strays.length > 0)
      warn(`The variant names tools that the agent's first catalog lacks: ${plan.strays.join(', ')}.`)
    hasSeenTools ||= plan.hasTools
    if (hasWindows && !canHideCalls(body)) warn(NO_FETCHES)

    const applier = { variant, plan, show, warn }
    const context = await putBack(log, wire, await contextOf(log, wire, body), plan)
    const readsReply = plan.filtersCalls || (isKeptUpstream(wire, body) && Boolean(policy ?? overrides))
    if (!readsReply || isCompaction(given)) return send(await upstreamRequest(given, context, applier))

    // The client may accept an encoding that cannot be read here.
    const request = { ...given, headers: withoutHeaders(given.headers, /^accept-encoding$/i) }
    const first = await send(await upstreamRequest(request, context, applier))
    const isJson = headerOf(first.headers, 'content-type')?.includes('json')
    const isStream = first.status === 200 && request.isStreamed() && !isListStream(request) && !isJson
    const rounds = newRounds(request, context, { ...applier, send, log, showsAll: isStream })
    if (!isStream) return relayWhole(first, rounds, plan)
    const headers = withoutHeaders(first.headers, /^content-(?:encoding|length)$/i)
    return { ...first, headers, body: relayStream(wire, first, rounds, plan) }
  }

  return {
    layer: (next) => async (given) => {
      const request = share(given)
      const body = request.json()
      if (!body) warn(UNREAD)
      if (!body) return next(request)
      if (request.wire === 'anthropic' && body.thread) return refuseThread()
      return apply(request, body, next).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error
        return finalError(request.wire, `Turnscope's proxy cannot apply the variant. ${error.message}`)
      })
    },
    flush: () => log.flush(),
  }
}
