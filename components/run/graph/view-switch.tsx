import { useRunState, useRunView } from '@/components/state/run/run-view'

const VIEWS = [
  ['graph', 'Graph'],
  ['table', 'Table'],
] as const

export function ViewSwitch() {
  const { setState } = useRunView()
  const shown = useRunState((state) => state.view ?? 'graph')
  return (
    <div role="group" aria-label="View" className="flex shrink-0 rounded-md bg-raised p-0.5 text-xs font-medium">
      {VIEWS.map(([view, name]) => (
        <button
          key={view}
          type="button"
          aria-pressed={view === shown}
          onClick={() => setState({ view })}
          className="h-6 rounded px-1.5 text-muted aria-pressed:bg-surface aria-pressed:text-ink"
        >
          {name}
        </button>
      ))}
    </div>
  )
}
