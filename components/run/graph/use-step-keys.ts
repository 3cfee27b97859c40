import { useEffect } from 'react'
import { type RunStore, shownNode } from '@/components/state/run/run-store'
import { useRunView } from '@/components/state/run/run-view'

const USES_ARROWS =
  'input, textarea, select, dialog, [role=tab], [role=separator], [role=slider], [role=tree], [role=treegrid]'

function walkLane(store: RunStore, by: 1 | -1): void {
  const state = store.getState()
  const from = shownNode(state)
  const nodes = state.layout?.nodes ?? []
  for (let index = (from?.index ?? 0) + by; nodes[index]; index += by)
    if (nodes[index]?.lane === from?.lane) return store.select(nodes[index]?.id)
}

function onKey(store: RunStore, event: KeyboardEvent): void {
  const { key, target, altKey, ctrlKey, metaKey, shiftKey } = event
  if (altKey || ctrlKey || metaKey || shiftKey || !(target instanceof Element) || target.closest(USES_ARROWS)) return
  const onGraph = target === document.body || target.closest('[data-graph]') !== null
  const nodes = store.getState().layout?.nodes
  if (key === 'ArrowLeft' || key === 'ArrowRight') store.selectNeighbour(key === 'ArrowLeft' ? -1 : 1)
  else if (onGraph && (key === 'ArrowUp' || key === 'ArrowDown')) walkLane(store, key === 'ArrowUp' ? -1 : 1)
  else if (onGraph && (key === 'Home' || key === 'End')) store.select(nodes?.at(key === 'Home' ? 0 : -1)?.id)
  else return
  event.preventDefault()
}

/** Left and right walk the steps; on the graph, up and down stay in a lane, and Home and End jump. */
export function useStepKeys(): void {
  const view = useRunView()
  useEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(view, event)
    addEventListener('keydown', listener)
    return () => removeEventListener('keydown', listener)
  }, [view])
}
