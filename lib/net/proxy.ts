import type { Proxy } from './open-proxy'

/** A proxy would look for these on its own machine, and would be shown what was meant to stay on this one. */
const LOOPBACK = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1\])$/

const variable = (name: string): string => (process.env[name.toLowerCase()] || process.env[name] || '').trim()

const opened = new Map<string, Promise<Proxy>>()

/** By `HTTPS_PROXY` or `HTTP_PROXY`, and `NO_PROXY`. Undefined where none can apply, which spares loading the library. */
export function proxyFor({ hostname, protocol }: URL): Promise<Proxy> | undefined {
  const name = protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY'
  const given = variable(name)
  if (!given || LOOPBACK.test(hostname)) return undefined
  const noProxy = variable('NO_PROXY')
  const key = `${name} ${given} ${noProxy}`
  if (!opened.has(key))
    opened.set(
      key,
      import('./open-proxy').then(({ openProxy }) => openProxy(name, given, noProxy)),
    )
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
