import { selectScenario, useScenarios } from '@/components/state/scenario/scenario-store'
import type { ScenarioEntry } from '@/lib/engine/setup/scenarios'

export function ScenarioSelect({ onSelect }: { onSelect: () => void }) {
  const { id, entries, drafts, borrowed, selection } = useScenarios()
  if (borrowed) return null
  const optionOf = ({ id: key, scenario }: ScenarioEntry) => (
    <option key={key} value={key}>
      {drafts[key] ? `${drafts[key].name} (edited)` : scenario.name}
    </option>
  )
  const opened = selection.opened && { [selection.opened.id]: selection.opened.scenario }
  const unsaved = Object.entries({ ...opened, ...drafts }).filter(([key]) => !entries.some((entry) => entry.id === key))
  return (
    <div className="min-w-0">
      <select
        aria-label="Scenario"
        className="control"
        value={id}
        onChange={({ target }) => {
          selectScenario(target.value)
          onSelect()
        }}
      >
        {entries.filter((entry) => !entry.forLesson).map(optionOf)}
        {unsaved.map(([key, { name }]) => (
          <option key={key} value={key}>
            {name} ({key in drafts ? 'not saved' : 'as it was run'})
          </option>
        ))}
        <optgroup label="From the lessons">{entries.filter((entry) => entry.forLesson).map(optionOf)}</optgroup>
      </select>
    </div>
  )
}
