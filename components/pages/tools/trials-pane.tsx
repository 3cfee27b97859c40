import { useState } from 'react'
import { useCases } from '@/components/state/scenario/cases-store'
import { navigate, useToolsLocation } from '@/components/state/tools-store'
import { Chip } from '@/components/ui/chip'
import { Tabs } from '@/components/ui/tabs'
import { formatCount } from '@/lib/base/format'
import { CasesTab } from './cases-tab'
import { LATEST, ResultsTab } from './results-tab'

export function TrialsPane() {
  const { trial } = useToolsLocation()
  const { length } = useCases()
  const [last, setLast] = useState(trial ?? LATEST)
  if (trial !== undefined && trial !== last) setLast(trial)
  const tabs = [
    { name: 'Cases', badge: length > 0 && <Chip>{formatCount(length)}</Chip>, content: <CasesTab /> },
    { name: 'Results', content: <ResultsTab chosen={last} /> },
  ]
  return (
    <>
      <div className="p-3.5 pb-1.5">
        <h2 className="flex min-h-8 items-center text-base font-semibold">Selection trials</h2>
        <p className="text-muted">Each attempt asks the model for one decision and checks it. No tool is ever run.</p>
      </div>
      <Tabs
        label="Selection trials"
        tabs={tabs}
        value={trial === undefined ? 'Cases' : 'Results'}
        onChange={(name) => navigate(name === 'Cases' ? { view: 'trials' } : { view: 'trials', trial: last })}
      />
    </>
  )
}
