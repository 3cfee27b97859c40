import { InputError } from '../text/input-error'
import { limitBody } from '../text/limit-body'
import type { ModelChoice } from '../trace/setup/model'
import type { Connection } from './adapters/adapter'
import { addressOf, PROVIDERS } from './providers'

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
  const example = endpoint.provider === 'azure' ? 'https://NAME.openai.azure.com/openai/v1' : 'http://127.0.0.1:8000/v1'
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

async function failureOf(response: Response): Promise<ProviderFailure> {
  const pieces: Uint8Array[] = []
  const reader = response.body?.getReader()
  for (let size = 0; size < MOST_ERROR_BYTES;) {
    const piece = (await reader?.read())?.value
    if (!piece) break
    pieces.push(piece)
    size += piece.length
  }
  await reader?.cancel()
  return new ProviderFailure(response.status, Buffer.concat(pieces).toString(), response.headers)
}

/** Its `fetch` adds the key, follows no redirect, and throws a `ProviderFailure` for any status but success. */
export function connect(endpoint: Endpoint, givenKey: string | undefined): Connection {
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
    if (key && endpoint.provider === 'azure') headers.set('api-key', key)
    const response = await fetch(url, { ...init, headers, redirect: 'manual' })
    if (!response.ok) throw await failureOf(response)
    return limitBody(response, MAX_REPLY_MEGABYTES)
  }
  return { apiKey: '', baseURL, fetch: send }
}
