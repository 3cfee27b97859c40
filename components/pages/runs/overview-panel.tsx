import { useState } from 'react'
import { PriceOffer } from '@/components/setup/prices/price-offer'
import { FilterLink } from '@/components/state/run-filter'
import { onDemand } from '@/components/ui/on-demand'
import { Fold } from '@/components/ui/section'
import { Tabs } from '@/components/ui/tabs'
import { useMedia } from '@/components/ui/use-media'
import { formatUsd, plural } from '@/lib/base/format'
import type { Overview } from '@/lib/engine/answer-schemas'
import { ObservationTable, ToolTable } from './cost-tables'
import { CsvButton } from './csv-button'
import { observationRows, realUsd, toolRows, totalRows } from './csv-rows'
import { StopChart } from './stop-chart'

const WhatIfPanel = onDemand(async () => (await import('./what-if-panel')).WhatIfPanel)

function Totals({ overview }: { overview: Overview }) {
  const { totals } = overview
  const usd = realUsd(totals)
  const about = totals.estimated > 0 ? '≈ ' : ''
  return (
    <section aria-label="Total cost" className="flex min-h-10 items-center gap-2 border-b py-1 pr-2 pl-3.5">
      <p className="flex flex-1 flex-wrap items-baseline gap-x-3 text-xs text-muted tabular-nums">
        {usd !== null && (
          <FilterLink to={{ price: 'real' }} className="hover:underline">
            <b className="text-base font-semibold text-ink">{about + formatUsd(usd)}</b> total cost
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
        {!usd && <span>{about + plural(totals.tokens, 'token')}</span>}
      </p>
      <CsvButton name="totals" rows={() => totalRows(overview)} />
    </section>
  )
}

function Figures({ overview }: { overview: Overview }) {
  const [tab, setTab] = useState('Tools')
  const rows = { Tools: toolRows, 'Costliest observations': observationRows }[tab]
  return (
    <>
      <div className="flex min-w-0 flex-col max-lg:border-b lg:border-r">
        <Totals overview={overview} />
        <StopChart overview={overview} />
      </div>
      <div className="h-60 min-w-0 lg:h-0 lg:min-h-full">
        <Tabs
          label="Across these runs"
          value={tab}
          onChange={setTab}
          aside={rows && <CsvButton name={tab.toLowerCase()} rows={() => rows(overview)} />}
          tabs={[
            { name: 'Tools', content: <ToolTable overview={overview} /> },
            { name: 'Costliest observations', content: <ObservationTable overview={overview} /> },
            { name: 'What if', content: <WhatIfPanel tools={overview.tools.map(({ tool }) => tool)} /> },
          ]}
        />
      </div>
    </>
  )
}

/** The figures of the current filter. Where the screen is small, they give way to the list until asked for. */
export function OverviewPanel({ overview, stale }: { overview?: Overview; stale: boolean }) {
  const small = useMedia('(max-width: 1023px)')
  const panel = (
    <section
      aria-label="Overview"
      aria-busy={stale}
      className="grid min-h-60 overflow-hidden rounded-lg border transition-opacity aria-busy:opacity-60 aria-busy:delay-200 lg:grid-cols-[2fr_3fr]"
    >
      {overview ? <Figures overview={overview} /> : <p className="col-span-full m-auto text-muted">Adding up…</p>}
    </section>
  )
  return small ? <Fold title="Cost, stop reasons and tools">{panel}</Fold> : panel
}
