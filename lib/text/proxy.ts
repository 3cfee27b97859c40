import type { Dispatcher } from 'undici'
import { InputError, messageOf } from './input-error'

export interface Proxy {
  agent: Dispatcher
  /** Names the proxy in a failure of its own, which would otherwise be taken for that of the address behind it. */
  explain: (error: unknown) => unknown
}

/** A proxy would look for these on its own machine, and would be shown what was meant to stay on this one. */
const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/

const variable = (name: string): string => (process.env[name.toLowerCase()] || process.env[name] || '').trim()

const causeOf = (error: unknown): unknown => (error instanceof Error && error.cause ? causeOf(error.cause) : error)

async function openProxy(name: string, given: string, noProxy: string): Promise<Proxy> {
  // As curl does, this takes `host:port` for an HTTP proxy. No message repeats the value, which may hold a password.
  const url = URL.parse(given.includes('://') ? given : `http://${given}`)
  if (!url || !/^(?:https?|socks5):$/.test(url.protocol))
    throw new InputError(`${name} is not the address of a proxy. Write it as http://HOST:PORT, or unset it.`)
  const { EnvHttpProxyAgent } = await import('undici')
  // Many proxies tunnel only to port 443, so plain HTTP is forwarded. Callers keep their own time.
  const options = { proxyTunnel: false, headersTimeout: 0, bodyTimeout: 0 }
  return {
    agent: new EnvHttpProxyAgent({ httpProxy: url.href, httpsProxy: url.href, noProxy, ...options }),
    explain(error) {
      const said = messageOf(causeOf(error))
      const isOwn = /proxy/i.test(said) || said.includes(url.hostname) || said.endsWith(`:${url.port}`)
      return isOwn ? new Error(`the proxy in ${name} did not pass it on: ${said}`) : error
    },
  }
}

const opened = new Map<string, Promise<Proxy>>()

/** By `HTTPS_PROXY` or `HTTP_PROXY`, and `NO_PROXY`. Undefined where none can apply, which spares loading the library. */
export function proxyFor({ hostname, protocol }: URL): Promise<Proxy> | undefined {
  const name = protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY'
  const given = variable(name)
  if (!given || LOOPBACK.test(hostname)) return undefined
  const noProxy = variable('NO_PROXY')
  const key = `${name} ${given} ${noProxy}`
  if (!opened.has(key)) opened.set(key, openProxy(name, given, noProxy))
  return opened.get(key)
}

/** `fetch` for any address outside Turnscope. */
export async function proxiedFetch(url: string | URL, init?: RequestInit): Promise<Response> {
  const proxy = await proxyFor(new URL(url))
  if (!proxy) return fetch(url, init)
  const proxied = { ...init, dispatcher: proxy.agent }
  return fetch(url, proxied).catch((error: unknown) => {
    throw proxy.explain(error)
  })
}
