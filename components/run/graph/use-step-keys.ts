import { useEffect } from 'react'
import { select, shownNode, useWorkbench } from '@/components/state/run/run-store'

const USES_ARROWS = 'input, textarea, select, dialog, [role=tab], [role=separator], [role=slider]'

export function walk(by: number): void {
  const state = useWorkbench.getState()
  const next = state.layout?.nodes[(shownNode(state)?.index ?? 0) + by]
  if (next) select(next.id)
}

function walkLane(by: 1 | -1): void {
  const state = useWorkbench.getState()
  const from = shownNode(state)
  const nodes = state.layout?.nodes ?? []
  for (let index = (from?.index ?? 0) + by; nodes[index]; index += by)
    if (nodes[index]?.lane === from?.lane) return select(nodes[index]?.id)
}

function onKey(event: KeyboardEvent): void {
  const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event
  if (altKey || ctrlKey || metaKey || shiftKey || !(target instanceof Element) || target.closest(USES_ARROWS)) return
  const onGraph = target === document.body || target.closest('[data-graph]') !== null
  const nodes = useWorkbench.getState().layout?.nodes
  if (key === 'ArrowLeft' || key === 'ArrowRight') walk(key === 'ArrowLeft' ? -1 : 1)
  else if (onGraph && (key === 'ArrowUp' || key === 'ArrowDown')) walkLane(key === 'ArrowUp' ? -1 : 1)
  else if (onGraph && (key === 'Home' || key === 'End')) select(nodes?.at(key === 'Home' ? 0 : -1)?.id)
  else return
  event.preventDefault()
}

/** Left and right walk the steps; on the graph, up and down stay in a lane, and Home and End jump. */
export function useStepKeys(): void {
  useEffect(() => {
    addEventListener('keydown', onKey)
    return () => removeEventListener('keydown', onKey)
  }, [])
}
