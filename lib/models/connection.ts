import { InputError } from '../base/input-error'
import { type IncomingResponse, sendRequest } from '../net/send-request'
import type { ModelChoice } from '../scenario/model'
import type { ProviderConnection } from './adapters/adapter'
import { addressOf, isAzure, PROVIDERS } from './providers'

export type Endpoint = Pick<ModelChoice, 'provider' | 'baseUrl'>

/** What a provider sent in place of a reply: an HTTP error, or an error inside a stream that began with 200. */
export class ProviderFailure extends Error {
  constructor(
    readonly status: number,
    readonly body: string,
    readonly headers = new Headers(),
  ) {
    super(`HTTP ${status}`)
  }
}

export class KeyError extends InputError {}

export function requiredAddress(endpoint: Endpoint): string {
  const address = addressOf(endpoint)
  if (address) return address
  const example = isAzure(endpoint) ? 'https://NAME.openai.azure.com/openai/v1' : 'http://127.0.0.1:8000/v1'
  const { label } = PROVIDERS[endpoint.provider]
  throw new InputError(`No address is set for ${label}. Give one such as ${example}, in the picker or with --base-url.`)
}

export function keyAdvice({ provider }: Endpoint): string {
  const { keyVariable, keyPage } = PROVIDERS[provider]
  return `Paste a key in the model picker${keyVariable ? ` or set ${keyVariable}` : ''}.${keyPage ? ` Keys are at ${keyPage}.` : ''}`
}

const MOST_ERROR_BYTES = 64_000
/** A stream spends a few hundred bytes on each token. */
const MAX_REPLY_MEGABYTES = 100

async function failureOf({ status, body }: IncomingResponse, headers: Headers): Promise<ProviderFailure> {
  const pieces: Buffer[] = []
  let size = 0
  for await (const piece of body) {
    pieces.push(piece)
    if ((size += piece.length) >= MOST_ERROR_BYTES) break
  }
  return new ProviderFailure(status, Buffer.concat(pieces).toString(), headers)
}

async function responseOf(incoming: IncomingResponse): Promise<Response> {
  const headers = new Headers(Object.entries(incoming.headers).map(([name, value]) => [name, String(value)]))
  if (incoming.status >= 300) throw await failureOf(incoming, headers)
  const body = new ReadableStream<Uint8Array>({
    async pull(stream) {
      const next = await incoming.body.next()
      if (next.done) stream.close()
      else stream.enqueue(next.value)
    },
    cancel: () => incoming.discard(),
  })
  return new Response(body, { headers })
}

/** Its `fetch` adds the key, follows no redirect, and throws a `ProviderFailure` for any status but success. */
export function connectProvider(endpoint: Endpoint, givenKey: string | undefined): ProviderConnection {
  const { label, wire, needsKey, baseUrl } = PROVIDERS[endpoint.provider]
  const baseURL = requiredAddress(endpoint)
  const key = givenKey?.trim() ?? ''
  // A gateway at another address may hold the key itself.
  if (!key && needsKey && baseURL === baseUrl) throw new KeyError(`${label} needs a key. ${keyAdvice(endpoint)}`)
  if (/[^!-~]/.test(key)) throw new KeyError(`The ${label} key holds a character that no key has. Copy it again.`)
  const header = wire === 'anthropic' ? 'x-api-key' : wire === 'gemini' ? 'x-goog-api-key' : 'authorization'

  const send: typeof fetch = async (url, init) => {
    const headers = new Headers(init?.headers)
    headers.delete(header)
    if (key) headers.set(header, header === 'authorization' ? `Bearer ${key}` : key)
    if (key && isAzure(endpoint)) headers.set('api-key', key)
    // The packages send nothing but JSON text.
    const body = typeof init?.body === 'string' ? init.body : undefined
    const outgoing = { method: init?.method, headers, body, signal: init?.signal ?? undefined }
    return responseOf(await sendRequest(new URL(url instanceof Request ? url.url : url), outgoing, MAX_REPLY_MEGABYTES))
  }
  return { apiKey: '', baseURL, fetch: send }
}
