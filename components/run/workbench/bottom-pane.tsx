import { ChevronDown, ChevronUp } from 'lucide-react'
import { type ComponentType, useState } from 'react'
import type { Billed } from '@/components/state/run/bill-store'
import { useBillState, useRunState } from '@/components/state/run/run-view'
import { IconButton } from '@/components/ui/button'
import { Chip } from '@/components/ui/chip'
import { Empty } from '@/components/ui/notice'
import { onDemand } from '@/components/ui/on-demand'
import { Tabs } from '@/components/ui/tabs'
import { plural } from '@/lib/base/format'

const BillTab = onDemand(async () => (await import('@/components/run/bill/bill-tab')).BillTab)
const FlameTab = onDemand(async () => (await import('@/components/run/bill/flame-tab')).FlameTab)
const ObservationsTab = onDemand(async () => (await import('@/components/run/bill/observations-tab')).ObservationsTab)
const TimelineTab = onDemand(async () => (await import('@/components/run/bill/timeline-tab')).TimelineTab)
const WhatIfTab = onDemand(async () => (await import('@/components/run/what-if/what-if-tab')).WhatIfTab)
const AuditTable = onDemand(async () => (await import('./audit-table')).AuditTable)
const Totals = onDemand(async () => (await import('@/components/run/bill/totals')).Totals)

interface BottomPaneProps {
  /** Only the row of tabs is shown, and pressing one unfolds the pane. */
  isFolded?: boolean
  onFold?: (fold: boolean) => void
}

export function BottomPane({ isFolded = false, onFold }: BottomPaneProps) {
  const [chosen, setChosen] = useState('Bill')
  const latest = useBillState((state) => state.billed)
  const isBilling = useRunState((state) => state.id !== undefined && !state.trouble) && !latest
  const billed = latest?.bill.calls.length ? latest : undefined
  const findings = useBillState((state) => state.findings?.length ?? 0)
  const tab = (name: string, View: ComponentType<{ billed: Billed }>, promise: string) => ({
    name,
    content: billed ? (
      <View billed={billed} />
    ) : isBilling ? (
      <p className="p-3.5 text-muted">Adding up…</p>
    ) : latest?.run.imported ? (
      <Empty title="Nothing to bill">This trace records no model calls.</Empty>
    ) : (
      <Empty title="Nothing billed yet">
        {promise} {latest ? 'No model call has finished.' : 'Press Run to see it.'}
      </Empty>
    ),
  })
  const tabs = [
    {
      ...tab('Bill', BillTab, 'A model keeps nothing between calls, so each call pays again for all that came before.'),
      badge: findings > 0 && (
        <Chip tone="warn" title={plural(findings, 'finding')}>
          {findings}
        </Chip>
      ),
    },
    tab('Flame', FlameTab, 'The cost of a run is split here by turn, sub-agent and tool.'),
    tab(
      'Observations',
      ObservationsTab,
      'Each observation is ranked here by its size times the calls that carried it.',
    ),
    tab('Timeline', TimelineTab, 'The time of a run is split here into model, tools and waiting.'),
    tab('What if', WhatIfTab, 'A run can be repriced here with smaller observations, caching or another model.'),
    ...(latest?.run.imported ? [] : [{ name: 'Audit', content: <AuditTable /> }]),
  ]
  function choose(name: string): void {
    setChosen(name)
    onFold?.(false)
  }
  const shown = tabs.some(({ name }) => name === chosen) ? chosen : 'Bill'
  const fold = onFold && (
    <IconButton
      icon={isFolded ? ChevronUp : ChevronDown}
      label={isFolded ? 'Unfold the totals' : 'Fold the totals'}
      className="-mr-2"
      onClick={() => onFold(!isFolded)}
    />
  )
  return (
    <div className="@container relative flex h-full flex-col overflow-hidden">
      <div className="min-h-10 flex-1">
        <Tabs label="Totals" tabs={tabs} value={isFolded ? null : shown} onChange={choose} aside={fold} />
      </div>
      {billed && <Totals billed={billed} />}
    </div>
  )
}
