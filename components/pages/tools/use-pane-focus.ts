import { useEffect, useRef } from 'react'
import { useToolsLocation, useToolsPage } from '@/components/state/tools-store'

/** Focuses the pane when it shows something else, since it comes after every tool in the list: too far to go by Tab. */
export function usePaneFocus() {
  const { tool, server, view } = useToolsLocation()
  const shown = tool ?? server ?? view
  const hasDialog = useToolsPage((state) => state.dialog !== undefined)
  const pane = useRef<HTMLDivElement>(null)
  const before = useRef(shown)
  useEffect(() => {
    if (hasDialog) return
    if (shown && shown !== before.current) pane.current?.focus()
    before.current = shown
  }, [shown, hasDialog])
  return pane
}
