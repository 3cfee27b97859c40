import type { ToolContract } from './tool'

export const SEARCH_LIMIT = 5
export const MOST_FOUND = 20

export interface Deferral {
  /** The tools that are sent from the start. */
  keep: string[]
  /** The most tools that one search loads. */
  limit: number
}

/** A scenario or a variant. */
interface Setting {
  defer?: boolean | Partial<Deferral>
}

/** Undefined where every tool is sent. */
export function deferralOf({ defer }: Setting): Deferral | undefined {
  if (!defer) return undefined
  const { keep = [], limit = SEARCH_LIMIT } = defer === true ? {} : defer
  return { keep, limit }
}

export const searchLimitOf = (setting: Setting): number => deferralOf(setting)?.limit ?? SEARCH_LIMIT

export const isSearchTool = (tool: Pick<ToolContract, 'source'> | undefined): boolean => tool?.source.kind === 'search'

/** `read_result` and the search, which Turnscope adds to a catalog and answers itself. */
export const isAddedTool = (tool: Pick<ToolContract, 'source'> | undefined): boolean =>
  tool?.source.kind === 'window' || isSearchTool(tool)

/** What a model is sent of the open tools. Loaded ones come last, in the order of their loading, so the list only grows. */
export function withLoaded<Tool extends ToolContract>(open: readonly Tool[], loaded: Iterable<string>): Tool[] {
  const deferred = new Map(open.filter((tool) => tool.deferred).map((tool) => [tool.name, tool]))
  return [...open.filter((tool) => !tool.deferred), ...[...loaded].flatMap((name) => deferred.get(name) ?? [])]
}
