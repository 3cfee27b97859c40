import { type inferParserType, parseAsString, useQueryStates } from 'nuqs'
import { create } from 'zustand'
import type { DefinedTool } from '@/lib/scenario/tool'

const PARAMS = { tool: parseAsString, server: parseAsString, view: parseAsString }

/** The tool, by `toolKeyOf`, the server, or the view of the whole catalog that is shown. It is kept in the address. */
export type ToolsLocation = Partial<inferParserType<typeof PARAMS>>

export const useToolsLocation = (): ToolsLocation => useQueryStates(PARAMS)[0]

export function useNavigate(): (place: ToolsLocation) => void {
  const [, setPlace] = useQueryStates(PARAMS, { history: 'push' })
  return (place) => void setPlace({ tool: null, server: null, view: null, ...place })
}

export type ToolsDialog =
  | { kind: 'server'; name?: string; text?: string }
  | { kind: 'catalog'; text?: string }
  | { kind: 'tool'; tool?: DefinedTool }
  | { kind: 'builtins' | 'export' }

/** The tab stays as the person goes from tool to tool. */
export const useToolsPage = create<{ dialog?: ToolsDialog; tab: string }>(() => ({ tab: 'Contract' }))

export const openDialog = (dialog: ToolsDialog): void => useToolsPage.setState({ dialog })
export const closeDialog = (): void => useToolsPage.setState({ dialog: undefined })
