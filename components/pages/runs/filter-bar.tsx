import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { searchOf, useFilter, useSetFilter } from '@/components/state/run-filter'
import { Button } from '@/components/ui/button'
import { Select } from '@/components/ui/fields/fields'
import { formatMoment } from '@/components/ui/format-moment'
import { formatCount } from '@/lib/base/format'
import { activeRangeOf, type Label, type LabelKind, type RunFilter, timeRangeOf } from '@/lib/trace/listing/run-filter'
import { MOST_SEARCH_CHARS } from '@/lib/trace/listing/filter-parts'
import { dayOf, midnight } from '@/lib/base/local-day'
import { MOST_OPTIONS, QuietField, selectLook } from '@/components/ui/fields/filter-fields'
import { LabelFilter } from './label-filter'
import { PersonFilter } from './person-filter'

const NAMES: [LabelKind, string][] = [
  ['scenario', 'Scenario'],
  ['model', 'Model'],
  ['tool', 'Tool'],
  ['stop', 'Stop reason'],
  ['source', 'Source'],
  ['service', 'Service'],
  ['mark', 'Mark'],
  ['failed', 'Failed tool'],
  ['price', 'Price'],
]
/** Filters that are set by clicking a figure in the overview. They are shown only while set. */
const FROM_FIGURES = new Set<LabelKind>(['failed', 'price'])

/** Words for a time range. `exceptDays` leaves out one that the date fields show, as it begins and ends at a midnight. */
function rangeWords(range: Record<'from' | 'to', number>, exceptDays = false): string {
  const edges = [range.from, range.to]
  const isWithinDay = (time: number) => dayOf(time) !== '' && dayOf(time) === dayOf(time - 1)
  if (exceptDays && !edges.some(isWithinDay)) return ''
  return edges.flatMap((time, end) => (dayOf(time) ? `${end ? 'until' : 'from'} ${formatMoment(time)}` : [])).join(' ')
}

interface BarProps {
  labels: Label[]
  experimentRuns: number
  aside: ReactNode
}

export function FilterBar({ labels, experimentRuns, aside }: BarProps) {
  const filter = useFilter()
  const span = activeRangeOf(filter)
  const started = rangeWords(timeRangeOf(filter))
  const active = rangeWords(span, true)
  const setFilter = useSetFilter()
  const set = (change: RunFilter) => setFilter({ ...filter, ...change })
  const retype = (change: RunFilter) => setFilter({ ...filter, ...change }, 'replace')
  return (
    <search className="space-y-2">
      <div className="flex flex-wrap items-center gap-2">
        <QuietField
          bare
          type="search"
          label="Search runs"
          placeholder="Search messages, answers, calls and observations"
          maxLength={MOST_SEARCH_CHARS}
          className="min-w-52! flex-1"
          value={filter.q ?? ''}
          onChange={(q) => retype({ q })}
        />
        <div className="flex min-w-0 items-center gap-2 text-muted max-sm:w-full">
          {(['from', 'to'] as const).map((edge, later) => (
            <QuietField
              key={edge}
              type="date"
              max="9998-12-31"
              label={later ? 'To' : 'From'}
              className="flex-auto flex-row! items-center gap-1.5!"
              value={dayOf(span[edge] - later)}
              onChange={(day) => retype({ [later ? 'until' : 'since']: midnight(day, later) })}
            />
          ))}
        </div>
        <div className="flex flex-wrap gap-2">{aside}</div>
      </div>
      <div className="flex flex-wrap items-center gap-2">
        {NAMES.map(([kind, name]) => {
          const chosen = filter[kind]
          if (FROM_FIGURES.has(kind) && !chosen) return null
          const used = labels.flatMap(([own, value]) => (own === kind ? value : [])).slice(0, MOST_OPTIONS)
          const values = [...new Set(chosen ? [chosen, ...used] : used)].toSorted((a, b) => a.localeCompare(b))
          const words = (value: string) => (kind === 'stop' && value === 'cap' ? 'any cap' : value)
          const labelOf = (value: string) => (value === chosen ? `${name}: ${words(value)}` : words(value))
          return (
            <Select
              key={kind}
              bare
              label={name}
              disabled={values.length === 0}
              className={selectLook(chosen)}
              value={chosen ?? ''}
              options={[['', `Any ${name.toLowerCase()}`], ...values.map((value) => [value, labelOf(value)] as const)]}
              onChange={(value) => set({ [kind]: value })}
            />
          )
        })}
        <PersonFilter />
        <LabelFilter labels={labels} />
        {(filter.experiments || (experimentRuns > 0 && !filter.scenario)) && (
          <Select
            bare
            label="Experiments’ runs"
            className={`${selectLook(filter.experiments)} max-w-none!`}
            value={filter.experiments ?? ''}
            options={[
              ['', `Without experiments (${formatCount(experimentRuns)})`],
              ['include', 'With experiments'],
              ['only', 'Only experiments'],
            ]}
            onChange={(experiments) => set({ experiments })}
          />
        )}
        {started && <span className="text-xs text-muted">Started {started}</span>}
        {active && <span className="text-xs text-muted">Active {active}</span>}
        {searchOf(filter) && (
          <Button small look="quiet" icon={X} onClick={() => setFilter({})}>
            Clear filters
          </Button>
        )}
      </div>
    </search>
  )
}
