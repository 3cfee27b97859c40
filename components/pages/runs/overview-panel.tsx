import { PriceOffer } from '@/components/setup/prices/price-offer'
import { ShareButton } from '@/components/setup/team/share-button'
import { FilterLink, searchOf, useFilter, useRunsView } from '@/components/state/run-filter'
import { onDemand } from '@/components/ui/on-demand'
import { Fold } from '@/components/ui/section'
import { Tabs } from '@/components/ui/tabs'
import { useMedia } from '@/components/ui/use-media'
import { formatUsd, plural } from '@/lib/base/format'
import type { Overview } from '@/lib/engine/answer-schemas'
import { useAdvice } from './advice/use-advice'
import { ObservationTable, ToolTable } from './cost-tables'
import { CsvButton } from '@/components/run/export/csv-button'
import { observationRows, realUsd, spendRows, stopRows, toolRows, totalRows } from './csv-rows'
import { StopChart } from './stop-chart'
import { useGroupName } from './spend/group-words'
import { ShiftNote } from './spend/shift-note'
import { GroupSelect, MeasureSelect, SpendTab } from './spend/spend-tab'
import { Chip } from '@/components/ui/chip'
import type { Spend } from '@/lib/trace/listing/spend'

const WhatIfPanel = onDemand(async () => (await import('./what-if-panel')).WhatIfPanel)
const AdviceTab = onDemand(async () => (await import('./advice/advice-tab')).AdviceTab)
const CompareTab = onDemand(async () => (await import('./spend/compare-tab')).CompareTab)

const about = (estimatedRuns: number) => (estimatedRuns > 0 ? '≈ ' : '')

function Totals({ spend }: { spend: Spend }) {
  const totals = spend.total
  const usd = realUsd(totals)
  return (
    <section aria-label="Total cost" className="flex min-h-9 flex-wrap items-center gap-x-3 border-b py-1 pr-2 pl-3.5">
      <p className="flex flex-auto flex-wrap items-baseline gap-x-3 text-xs text-muted tabular-nums">
        {usd !== null && (
          <FilterLink to={{ price: 'real' }} className="hover:underline">
            <b className="text-base font-semibold text-ink">{about(totals.realEstimated) + formatUsd(usd)}</b> total
            cost
          </FilterLink>
        )}
        {totals.exampleUsd > 0 && (
          <FilterLink
            to={{ price: 'example' }}
            title="The scripted model costs nothing. This is what it would at a made-up price."
          >
            {formatUsd(totals.exampleUsd)} at the example price
          </FilterLink>
        )}
        {totals.unpriced > 0 && (
          <FilterLink
            to={{ price: 'none' }}
            title="A model has no price, or a call was stopped before it reported usage."
          >
            {plural(totals.unpriced, 'run')} of unknown cost
          </FilterLink>
        )}
        {(totals.unpriced > 0 || totals.usd > 0) && <PriceOffer missing={totals.unpriced > 0} />}
        {!usd && <span>{about(totals.estimated) + plural(totals.tokens, 'token')}</span>}
      </p>
      <ShiftNote spend={spend} />
      <CsvButton name="totals" rows={() => totalRows(spend)} />
    </section>
  )
}

function Figures({ overview, spend }: { overview: Overview; spend: Spend }) {
  const [view, setView] = useRunsView()
  const advice = useAdvice().data?.items.length ?? 0
  const groupName = useGroupName(spend.by)
  const shared = searchOf({ ...useFilter(), by: spend.by })
  const groups = <GroupSelect labels={overview.labels} />
  const tabs = [
    {
      name: 'Spend',
      content: <SpendTab spend={spend} />,
      controls: (
        <>
          <MeasureSelect />
          {groups}
          <ShareButton kind="spend" target={shared} label="Share" />
        </>
      ),
      rows: () => spendRows(spend, groupName),
    },
    { name: 'Advice', badge: advice > 0 && <Chip tone="info">{advice}</Chip>, content: <AdviceTab /> },
    { name: 'Compare', content: <CompareTab spend={spend} />, controls: groups },
    {
      name: 'Stop reasons',
      badge: overview.capRise && <Chip tone="warn">more caps</Chip>,
      content: <StopChart overview={overview} />,
      rows: () => stopRows(overview),
    },
    { name: 'Tools', content: <ToolTable overview={overview} />, rows: () => toolRows(overview) },
    {
      name: 'Costliest observations',
      content: <ObservationTable overview={overview} />,
      rows: () => observationRows(overview),
    },
    { name: 'What if', content: <WhatIfPanel tools={overview.tools.map(({ tool }) => tool)} /> },
  ]
  const { name = 'Spend', controls, rows } = tabs.find((tab) => tab.name === (view.tab ?? 'Spend')) ?? {}
  return (
    <>
      <Totals spend={spend} />
      <div
        data-tall={name === 'Advice' || name === 'Compare' || undefined}
        className="h-96 min-w-0 lg:not-data-tall:h-62"
      >
        <Tabs
          label="Across these runs"
          value={name}
          onChange={(tab) => setView({ tab })}
          aside={
            <div className="-mr-1.5 flex items-center gap-2 py-1 empty:hidden">
              {controls}
              {rows && <CsvButton name={name.toLowerCase()} rows={rows} />}
            </div>
          }
          tabs={tabs}
        />
      </div>
    </>
  )
}

/** The figures of the current filter. Where the screen is small, they give way to the list until asked for. */
export function OverviewPanel({ overview, spend, stale }: { overview?: Overview; spend?: Spend; stale: boolean }) {
  const small = useMedia('(max-width: 1023px)')
  const panel = (
    <section
      aria-label="Overview"
      aria-busy={stale}
      className="grid min-h-72 overflow-hidden rounded-lg border transition-opacity aria-busy:opacity-60 aria-busy:delay-200"
    >
      {overview && spend ? (
        <Figures overview={overview} spend={spend} />
      ) : (
        <p className="m-auto text-muted">Adding up…</p>
      )}
    </section>
  )
  if (!small) return panel
  const cost = spend?.total.usd ? about(spend.total.realEstimated) + formatUsd(spend.total.usd) : undefined
  return (
    <Fold title="Cost, advice and tools" aside={cost}>
      {panel}
    </Fold>
  )
}
