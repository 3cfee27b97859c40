import { Select } from '@/components/ui/fields'
import { selectScenario, useScenarios } from './scenario-store'

export function ScenarioSelect({ className, onSelect }: { className?: string; onSelect?: () => void }) {
  const { id, entries, drafts } = useScenarios()
  const saved = entries.map(
    ({ id: key, scenario }) => [key, drafts[key] ? `${drafts[key].name} (edited)` : scenario.name] as const,
  )
  const unsaved = Object.entries(drafts)
    .filter(([key]) => !entries.some((entry) => entry.id === key))
    .map(([key, { name }]) => [key, `${name} (not saved)`] as const)
  const choose = (next: string) => {
    selectScenario(next)
    onSelect?.()
  }
  return (
    <Select bare label="Scenario" className={className} value={id} options={[...saved, ...unsaved]} onChange={choose} />
  )
}
