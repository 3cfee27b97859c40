import { useSearchParams } from 'next/navigation'
import { create } from 'zustand'
import type { DefinedTool } from '@/lib/scenario/tool'

/** The tool, by `keyOf`, the server, or the view of the whole catalog that is shown. It is kept in the address. */
export interface ToolsLocation {
  tool?: string
  server?: string
  view?: string
  /** The stored trial that the view of trials shows. */
  trial?: string
}

export function useToolsLocation(): ToolsLocation {
  const query = useSearchParams()
  return {
    tool: query.get('tool') ?? undefined,
    server: query.get('server') ?? undefined,
    view: query.get('view') ?? undefined,
    trial: query.get('trial') ?? undefined,
  }
}

export function navigate(place: ToolsLocation): void {
  const query = new URLSearchParams(Object.entries(place)).toString()
  history.pushState(null, '', query ? `/tools?${query}` : '/tools')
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
