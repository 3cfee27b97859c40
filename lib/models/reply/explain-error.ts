import { formatCount, formatMs, preview } from '../../base/format'
import { InputError, messageOf, rootCause } from '../../base/input-error'
import type { ModelError } from '../../trace/reply'
import { keyAdvice, KeyError, ProviderFailure, type Endpoint } from '../connection'
import { at, parseJson, textAt } from '../../base/json-path'
import { addressOf, isAzure, MOST_OPENAI_TOOLS, PROVIDERS } from '../providers'
import { LONGEST_WAIT_MS } from '../model'
import { MAKE_ROOM } from './why-cut-off'

export interface FailedRequest extends Endpoint {
  id?: string
  /** The catalog's names, in the order that the tools were sent. */
  toolNames?: string[]
}

const BALANCE =
  /insufficient_quota|billing_(error|hard_limit|not_active)|credit balance|insufficient (balance|credits|funds)|credits are depleted/i
const BAD_KEY = /API_KEY_INVALID|invalid_api_key|authentication_error|API key (not valid|expired)|incorrect API key/i
const TOO_LONG =
  /context[_ ](length|size|window|limit)|(prompt|input) is too long|input token count.{0,40}exceeds|request_too_large/i
const NO_MODEL =
  /model_not_found|DeploymentNotFound|model.{0,120}(not found|not exist)|(invalid|unknown|not a valid) model|"model: /i

function waitMs({ headers, body }: ProviderFailure): number | undefined {
  const after = headers.get('retry-after') ?? /"retryDelay":\s*"([\d.]+)s"/.exec(body)?.[1] ?? 'none'
  const waits = [Number(headers.get('retry-after-ms') ?? NaN), Number(after) * 1000, Date.parse(after) - Date.now()]
  const wait = waits.find(Number.isFinite)
  return wait === undefined ? undefined : Math.max(0, Math.ceil(wait))
}

function responsesAdvice(attempt: FailedRequest): string {
  const provider = isAzure(attempt) ? 'azure-responses' : 'openai'
  return `This model needs the Responses API. Pick the provider "${PROVIDERS[provider].label}", or name the model as ${provider}:${attempt.id}.`
}

type Diagnosis = [kind: ModelError['kind'], advice: string, retryable?: true]

/** The first sign that matches decides. Wording comes before status, which providers use in different ways. */
function diagnose(failure: ProviderFailure, status: number, attempt: FailedRequest): Diagnosis {
  const { body } = failure
  const { label } = PROVIDERS[attempt.provider]
  const address = addressOf(attempt)
  if (status >= 300 && status < 400) {
    const target = failure.headers.get('location') ?? 'another address'
    return ['request', `${address} redirects to ${target}. A key is never sent on, so set the new address yourself.`]
  }
  if (/tool_use_failed|output_parse_failed/.test(body))
    return ['reply', `The model wrote a tool call that ${label} refused. It may do better on another try.`, true]
  if (status === 402 || BALANCE.test(body))
    return ['balance', `The ${label} account is out of credit. Add to its balance, or pick another model.`]
  if (/discoveryengine|data ?store/i.test(body) && attempt.provider === 'vertex' && status >= 400 && status < 429)
    return [
      'request',
      "The data store could not be searched. Check its name, and that the key's service account has the role Discovery Engine Viewer.",
    ]
  if (status === 401 || BAD_KEY.test(body))
    return ['key', `${label} did not accept the key, or was given none. ${keyAdvice(attempt)}`]
  if (status === 429 && /PerDay|per[- ]day/.test(body))
    return ['rate-limit', `The daily quota at ${label} is used up. Try again tomorrow, or pick another model.`]
  if (status === 429 || (status === 200 && /rate_limit/.test(body)))
    return ['rate-limit', `${label} is limiting the rate of requests. Wait, then try again.`, true]
  if (status === 413 || TOO_LONG.test(body)) return ['context', `The context is too long for this model. ${MAKE_ROOM}`]
  if (/use \/v1\/responses|only supported in v1\/responses/.test(body)) return ['request', responsesAdvice(attempt)]
  if (/all search tools/.test(body))
    return ['request', 'This model cannot use a provider-run search together with other tools. Turn one kind off.']
  if (/--jinja/.test(body))
    return ['request', 'llama.cpp needs --jinja to use tools. Start llama-server again with it.']
  if (/enable-auto-tool-choice/.test(body))
    return ['request', 'vLLM needs --enable-auto-tool-choice and --tool-call-parser to use tools. Start it with them.']
  if (/not support tool|support tool use/i.test(body))
    return ['request', `The model "${attempt.id}" cannot use tools. Pick another model, or turn the tools off.`]
  if (attempt.id !== undefined && NO_MODEL.test(body)) {
    const pull = attempt.provider === 'ollama' ? `, or get it with \`ollama pull ${attempt.id}\`` : ''
    return ['request', `${label} has no model "${attempt.id}" for you. Pick one from its list${pull}.`]
  }
  if (status === 403)
    return ['key', `${label} does not allow this request. Check what the key may use, and from where.`]
  if (status === 404 || status === 405)
    return [
      'request',
      `Nothing was found at ${address}. Check the model id, and that the address ends in its version, such as /v1.`,
    ]
  if (status >= 500 || status === 408 || status === 409 || /overloaded|server_error|"api_error"/.test(body))
    return ['overloaded', `${label} is overloaded or has a fault of its own. Try again shortly.`, true]
  if (status === 200 && !/invalid/.test(body))
    return ['reply', `${label} reported an error in the middle of its reply. Try again.`, true]
  return ['request', `${label} refused the request. ${requestAdvice(body, attempt.toolNames ?? [])}`]
}

function requestAdvice(body: string, toolNames: string[]): string {
  if (
    /tools|function/i.test(body) &&
    /too (long|many)|maximum (number|length)|at most/i.test(body) &&
    toolNames.length > MOST_OPENAI_TOOLS
  )
    return `It was sent ${formatCount(toolNames.length)} tools, which is more than it takes. Shorten the allowlist.`
  const place = /function_declarations\[(\d+)/.exec(body) ?? /tools[.[](\d+)/.exec(body)
  const name = place && toolNames[Number(place[1])]
  return name ? `Fix the tool "${name}", or turn it off.` : 'Check the model settings.'
}

function explainFailure(failure: ProviderFailure, attempt: FailedRequest): ModelError {
  const body = parseJson(failure.body)
  const json = at(body, 0) ?? body
  const error = at(json, 'error') ?? json
  const said = [textAt(error, 'message') ?? textAt(error), textAt(error, 'metadata', 'raw')].filter(Boolean).join(': ')
  if (failure.status === 200 && !at(json, 'error')) {
    const message = `${addressOf(attempt)} did not answer as a model server does. Check the address, and that the server can stream.`
    return { kind: 'reply', message, retryable: false }
  }
  // Inside a stream, the status that counts is in the error itself.
  const inner = Number(at(error, 'status_code') ?? at(error, 'code'))
  const status = failure.status === 200 && inner >= 400 && inner < 600 ? inner : failure.status
  const [kind, advice, retryable = false] = diagnose(failure, status, attempt)
  const message = `${advice} The provider said: ${preview(said || failure.body, 600) || `HTTP ${status}`}`
  const retryAfterMs = retryable ? waitMs(failure) : undefined
  if (retryAfterMs === undefined) return { kind, message, retryable }
  if (retryAfterMs <= LONGEST_WAIT_MS) return { kind, message, retryable, retryAfterMs }
  return {
    kind,
    message: `${message} (It asks for a wait of ${formatMs(retryAfterMs)}.)`,
    retryable: false,
    retryAfterMs,
  }
}

/** Any failure of a request to a provider, in plain words and with a next step. */
export function explainError(error: unknown, attempt: FailedRequest): ModelError {
  if (error instanceof ProviderFailure) return explainFailure(error, attempt)
  if (error instanceof InputError)
    return { kind: error instanceof KeyError ? 'key' : 'request', message: error.message, retryable: false }

  const { label, start } = PROVIDERS[attempt.provider]
  const address = addressOf(attempt)
  const name = textAt(error, 'name') ?? ''
  if (/Validation|Parse|InvalidResponse|Syntax/.test(name)) {
    const message = `${label} sent a reply that could not be read. Try again, and check that the provider fits the address. ${preview(messageOf(error), 300)}`
    return { kind: 'reply', message, retryable: true }
  }
  if (messageOf(error).includes('use the Responses API'))
    return { kind: 'request', message: responsesAdvice(attempt), retryable: false }
  if (/Unsupported|Invalid/.test(name)) {
    const message = `This request cannot be made to ${label}. Change the model or its settings. ${preview(messageOf(error), 300)}`
    return { kind: 'request', message, retryable: false }
  }
  const cause = rootCause(error)
  if (at(cause, 'code') === 'ECONNREFUSED') {
    const message = `Nothing is running at ${address}. ${start ?? 'Start the server'}, or correct the address.`
    return { kind: 'network', message, retryable: !start }
  }
  const message = `The connection to ${address} failed (${preview(messageOf(cause), 200)}). Check the address and your network, then try again.`
  return { kind: 'network', message, retryable: true }
}

export const STOPPED: ModelError = { kind: 'stopped', message: 'The request was stopped.', retryable: false }
