import stringify from 'safe-stable-stringify'
import type { Json, JsonObject } from '../../base/content'

/** A tool as its server lists it. */
export interface ListedTool {
  name: string
  title?: string
  description: string
  inputSchema: JsonObject
  outputSchema?: JsonObject
  annotations: JsonObject
  /** How often the name is listed, if more than once. The first stands for all. */
  copies?: number
}

export interface LogEntry {
  /** Milliseconds since 1970. */
  at: number
  /** `junk` is standard output that is not protocol. A `note` is our own. */
  kind: 'sent' | 'received' | 'junk' | 'note'
  /** For a response, that of its request. */
  method: string | null
  /** The start of the message, which was `characters` long. */
  text: string
  characters: number
}

const FIELDS = ['description', 'inputSchema', 'outputSchema', 'annotations'] as const

export interface CatalogChanges {
  added: string[]
  removed: string[]
  changed: { name: string; fields: { field: (typeof FIELDS)[number]; before: Json; after: Json }[] }[]
}

export interface McpStatus {
  name: string
  /** An `idle` or `failed` server is connected when it is next used. */
  state: 'idle' | 'connecting' | 'connected' | 'needs-sign-in' | 'failed'
  error: string | null
  /** Where the person signs in, once `signIn` has been called. Always http or https. */
  authorizationUrl: string | null
  signedIn: boolean
  server: { name: string; version: string } | null
  protocol: string | null
  transport: 'stdio' | 'http' | 'sse' | null
  instructions: string | null
  /** What each tool declares of itself. Null where it says nothing. */
  tools: {
    name: string
    readOnlyHint: boolean | null
    destructiveHint: boolean | null
    openWorldHint: boolean | null
  }[]
  /** Between the last two listings. Null until there have been two. */
  changes: CatalogChanges | null
  stderr: string
  log: LogEntry[]
}

export const idleStatus = (name: string): McpStatus => ({
  name,
  state: 'idle',
  error: null,
  authorizationUrl: null,
  signedIn: false,
  server: null,
  protocol: null,
  transport: null,
  instructions: null,
  tools: [],
  changes: null,
  stderr: '',
  log: [],
})

export function hintsOf({ name, annotations }: ListedTool): McpStatus['tools'][number] {
  const hint = (value: Json | undefined) => (typeof value === 'boolean' ? value : null)
  const { readOnlyHint, destructiveHint, openWorldHint } = annotations
  return {
    name,
    readOnlyHint: hint(readOnlyHint),
    destructiveHint: hint(destructiveHint),
    openWorldHint: hint(openWorldHint),
  }
}

export function catalogChanges(before: ListedTool[], after: ListedTool[]): CatalogChanges {
  const earlier = new Map(before.map((tool) => [tool.name, tool]))
  const names = new Set(after.map((tool) => tool.name))
  return {
    added: [...names].filter((name) => !earlier.has(name)),
    removed: [...earlier.keys()].filter((name) => !names.has(name)),
    changed: after.flatMap((tool) => {
      const old = earlier.get(tool.name) ?? tool
      const fields = FIELDS.filter((field) => stringify(old[field]) !== stringify(tool[field]))
      if (!fields.length) return []
      return {
        name: tool.name,
        fields: fields.map((field) => ({ field, before: old[field] ?? null, after: tool[field] ?? null })),
      }
    }),
  }
}

/** The protocol's default is true: a tool is taken to reach outside unless it says that it does not. */
export const isOpenWorld = ({ openWorldHint }: JsonObject): boolean => openWorldHint !== false
