import type { Notification, RequestOptions, ServerCapabilities, Tool } from '@modelcontextprotocol/client'
import { z } from 'zod'
import { formatCount } from '../../base/format'

const MAX_PAGES = 1000

/** A request's parameters or its result. What the proxy does not read, it passes on as it came. */
export const Fields = z.looseObject({})
export type Fields = z.infer<typeof Fields>

/** A server behind the proxy. */
export interface Upstream {
  name: string
  /** It speaks the protocol of July 2026, in which a server sends no requests. */
  isModern: boolean
  capabilities: ServerCapabilities
  instructions?: string
  /** A call names its tool, whose schema says which arguments also travel as headers. */
  request(method: string, params: Fields, options?: RequestOptions & { toolDefinition?: Tool }): Promise<Fields>
  notify?(notification: Notification): Promise<void>
  close?(): Promise<void>
}

/** The entries of every page of a list that have text under `id`, each once. */
export async function listAll(
  upstream: Upstream,
  method: string,
  key: string,
  id: string,
): Promise<[string, Fields][]> {
  const entries = new Map<string, Fields>()
  const asked = new Set<unknown>()
  let cursor: unknown
  while (!asked.has(cursor)) {
    if (asked.add(cursor).size > MAX_PAGES)
      throw new Error(`MCP server "${upstream.name}" has more than ${formatCount(MAX_PAGES)} pages of ${key}.`)
    const page = await upstream.request(method, cursor === undefined ? {} : { cursor })
    for (const entry of z.array(Fields.catch({})).catch([]).parse(page[key])) {
      const name = entry[id]
      if (typeof name === 'string' && !entries.has(name)) entries.set(name, entry)
    }
    cursor = page.nextCursor ?? undefined
  }
  return [...entries]
}

/** What each server gives. Among several, one that fails is reported and does not hide the others. */
export async function fromEach<Item>(
  upstreams: readonly Upstream[],
  ask: (upstream: Upstream) => Promise<Item[]>,
  report: (error: unknown) => void,
): Promise<Item[]> {
  const settled = await Promise.allSettled(upstreams.map(ask))
  const failures = settled.flatMap((each): unknown[] => (each.status === 'rejected' ? [each.reason] : []))
  if (failures.length > 0 && failures.length === upstreams.length) throw failures[0]
  failures.forEach(report)
  return settled.flatMap((each) => (each.status === 'fulfilled' ? each.value : []))
}
