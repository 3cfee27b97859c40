import type { Answer, Sent } from '@/lib/http/route-spec'
import type { RouteKey, Routes } from '@/lib/http/routes'
import { request } from './client'

export type Input<Key extends RouteKey> = Sent<Routes[Key]>
export type Output<Key extends RouteKey> = Answer<Routes[Key]>
export type JsonRoute = { [Key in RouteKey]: Output<Key> extends Response ? never : Key }[RouteKey]

interface Parts {
  params?: Record<string, string | number>
  query?: Record<string, string | number | boolean | undefined>
  body?: object
}

/** Calls a route of the table and gives its response unread, as a download or a stream needs. */
export function callRaw<Key extends RouteKey>(key: Key, input: Input<Key>, signal?: AbortSignal): Promise<Response>
export function callRaw(key: RouteKey, { params = {}, query = {}, body }: Parts, signal?: AbortSignal) {
  const [method, template = ''] = key.split(' /api/')
  const path = template.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(params[name] ?? ''))
  const given = Object.entries(query).flatMap(([name, value]) => (value === undefined ? [] : [[name, String(value)]]))
  return request(given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path, { method, body, signal })
}

/** Calls a route of the table that answers with JSON. */
export const call = async <Key extends JsonRoute>(
  key: Key,
  input: Input<Key>,
  signal?: AbortSignal,
): Promise<Output<Key>> => (await callRaw(key, input, signal)).json()
