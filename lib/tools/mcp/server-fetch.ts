import type { FetchLike } from '@modelcontextprotocol/client'
import { InputError } from '../../base/input-error'
import { limitBody } from '../../net/limit-body'
import { proxiedFetch } from '../../net/proxy'
import type { UrlServer } from '../../scenario/tool'
import { MAX_MESSAGE_MEGABYTES } from './server-log'

/**
 * The client uses one `fetch` for the server and its authorization server. Only the first is sent the server's headers.
 * With `origins`, it calls no others and follows no redirect.
 */
export function serverFetch(server: UrlServer, origins?: string[]): FetchLike {
  const { origin } = new URL(server.url)
  const refreshes = new Map<string, Promise<Response>>()

  /** Parallel calls find a token expired together, and a refresh token may be good for one use. */
  async function refresh(url: string | URL, init: RequestInit, body: string): Promise<Response> {
    const response = refreshes.get(body) ?? proxiedFetch(url, init).finally(() => refreshes.delete(body))
    refreshes.set(body, response)
    return (await response).clone()
  }

  return async (url, given) => {
    const asked = new URL(url).origin
    if (origins && asked !== origin && !origins.includes(asked))
      throw new InputError(
        `it points to ${asked}, which is not listed for it. Ask an admin to add that to its sign-in addresses`,
      )
    const own = asked === origin ? Object.entries(server.headers) : []
    const headers = new Headers(given?.headers)
    for (const [name, value] of own) if (!headers.has(name)) headers.set(name, value)
    const init: RequestInit = { ...given, headers, ...((origins || own.length > 0) && { redirect: 'manual' }) }
    if (init.body instanceof URLSearchParams && init.body.has('refresh_token'))
      return refresh(url, init, init.body.toString())
    const response = await proxiedFetch(url, init)
    // A GET stream carries many messages, for as long as the connection lasts.
    return init.method === 'POST' ? limitBody(response, MAX_MESSAGE_MEGABYTES) : response
  }
}
