import type { Answer, Sent } from '@/lib/http/route-spec'
import type { RouteKey, Routes } from '@/lib/http/routes'
import { accessHeaders, agreeTo, currentAccess, useAccess } from './access-store'

export type Input<Key extends RouteKey> = Sent<Routes[Key]>
export type Output<Key extends RouteKey> = Answer<Routes[Key]>
export type JsonRoute = { [Key in RouteKey]: Output<Key> extends Response ? never : Key }[RouteKey]

interface Parts {
  params?: Record<string, string | number>
  query?: Record<string, string | number | boolean | undefined>
  body?: object
}

export class ApiError extends Error {
  constructor(
    message: string,
    /** 0 when the server could not be reached. */
    readonly status: number,
    readonly uses: string[] = [],
  ) {
    super(message)
  }
}

/** A route's path and query. A value that is empty is left out. */
export function urlOf<Key extends RouteKey>(key: Key, input: Omit<Input<Key>, 'body'>): string
export function urlOf(key: RouteKey, { params = {}, query = {} }: Parts): string {
  const path = key
    .slice(key.indexOf('/'))
    .replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(params[name] ?? ''))
  const given = Object.entries(query).flatMap(([name, value = '']) => (value === '' ? [] : [[name, String(value)]]))
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path
}

const signedInAgain = () =>
  new Promise<void>((resolve) => {
    const stop = useAccess.subscribe(({ refused }) => {
      if (refused) return
      stop()
      resolve()
    })
  })

/**
 * Calls a route of the table and gives its response unread, as a download or a stream needs. If the session has ended, the
 * request waits until its person has signed in again.
 */
export function callRaw<Key extends RouteKey>(key: Key, input: Input<Key>, signal?: AbortSignal): Promise<Response>
export async function callRaw(key: RouteKey, { body, ...parts }: Parts, signal?: AbortSignal): Promise<Response> {
  const { isTeam, token, caller } = useAccess.getState()
  const again = () => callRaw(key, { body, ...parts }, signal)
  const response = await fetch(urlOf(key, parts), {
    method: key.split(' ')[0],
    signal,
    headers: { ...accessHeaders(), 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
  }).catch(() => {
    const next = isTeam ? 'Check your connection, and try again.' : 'Start it again in the terminal.'
    throw new ApiError(`Turnscope cannot be reached. ${next}`, 0)
  })
  if (response.ok) return response
  if (response.status === 401) {
    const now = useAccess.getState()
    // The refusal says nothing of a token or a sign-in that came while it was on its way.
    if (now.token !== token || now.caller !== caller) return again()
    useAccess.setState({ refused: true })
    if (caller) return signedInAgain().then(again)
  }
  const { error, uses }: { error?: string; uses?: string[] } = await response.json().catch(() => ({}))
  throw new ApiError(error ?? `The server answered ${response.status}.`, response.status, uses)
}

/** Calls a route of the table that answers with JSON. */
export const call = async <Key extends JsonRoute>(
  key: Key,
  input: Input<Key>,
  signal?: AbortSignal,
): Promise<Output<Key>> => (await callRaw(key, input, signal)).json()

/** Sends the person's keys along. If the request would reach outside Turnscope, they are shown where and asked first. */
export async function callWithAccess<Key extends JsonRoute>(
  key: Key,
  input: Input<Key> & { body: object },
): Promise<Output<Key>> {
  try {
    return await call(key, { ...input, body: { ...input.body, access: currentAccess() } })
  } catch (error) {
    if (!(error instanceof ApiError) || error.uses.length === 0) throw error
    const agreed = await new Promise<boolean>((answer) => useAccess.setState({ asking: { uses: error.uses, answer } }))
    useAccess.setState({ asking: undefined })
    if (!agreed) throw new Error('Nothing was started or sent.', { cause: error })
    agreeTo(error.uses)
    return callWithAccess(key, input)
  }
}
