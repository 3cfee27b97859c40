import { X } from 'lucide-react'
import { type ComponentProps, type ReactNode, useEffect, useEffectEvent, useState } from 'react'
import { searchOf, useFilter, useSetFilter } from '@/components/state/run-filter'
import { Button } from '@/components/ui/button'
import { Select, TextField } from '@/components/ui/fields/fields'
import { formatMoment } from '@/components/ui/format-moment'
import { formatCount } from '@/lib/base/format'
import {
  type Label,
  type LabelKind,
  MOST_SEARCH_CHARS,
  type RunFilter,
  timeRangeOf,
} from '@/lib/trace/listing/run-filter'

const QUIET_MS = 200
/** Each select lists only its most used values. Any other value can be given in the address. */
const MOST_OPTIONS = 500

const NAMES: [LabelKind, string][] = [
  ['scenario', 'Scenario'],
  ['model', 'Model'],
  ['tool', 'Tool'],
  ['stop', 'Stop reason'],
  ['source', 'Source'],
  ['service', 'Service'],
  ['failed', 'Failed tool'],
  ['price', 'Price'],
]
/** Filters that are set by clicking a figure in the overview. They are shown only while set. */
const FROM_FIGURES = new Set<LabelKind>(['failed', 'price'])

const selectLook = (isSet: unknown) =>
  `max-w-60 max-sm:has-disabled:hidden [&>select]:field-sizing-content [&>select]:min-h-7 [&>select]:truncate [&>select]:py-0 ${isSet ? '[&>select]:border-ink' : 'text-muted'}`

const pad = (part: number, length = 2) => String(part).padStart(length, '0')

function dayOf(time: number): string {
  const date = new Date(time)
  return Number.isNaN(date.getTime())
    ? ''
    : `${pad(date.getFullYear(), 4)}-${pad(date.getMonth() + 1)}-${pad(date.getDate())}`
}

/** Midnight on the person's own clock, `later` days after a day. */
function midnight(day: string, later: number): string | undefined {
  const date = new Date(`${day}T00:00`)
  date.setDate(date.getDate() + later)
  return Number.isNaN(date.getTime()) ? undefined : date.toISOString()
}

/** Words for a time range that the date fields cannot show, because it begins or ends within a day. */
function hoursOf(filter: RunFilter): string | undefined {
  const edges = Object.values(timeRangeOf(filter))
  const isWithinDay = (time: number) => dayOf(time) !== '' && dayOf(time) === dayOf(time - 1)
  if (!edges.some(isWithinDay)) return undefined
  return edges.flatMap((time, end) => (dayOf(time) ? `${end ? 'until' : 'from'} ${formatMoment(time)}` : [])).join(' ')
}

/** A field whose value lives in the address, which follows once the typing has paused. */
function QuietField({ value, onChange, ...field }: ComponentProps<typeof TextField>) {
  const [typing, setTyping] = useState<string>()
  if (typing === value) setTyping(undefined)
  const settle = useEffectEvent(onChange)
  useEffect(() => {
    if (typing === undefined) return
    const timer = setTimeout(() => settle(typing), QUIET_MS)
    return () => clearTimeout(timer)
  }, [typing])
  return <TextField {...field} value={typing ?? value} onChange={setTyping} />
}

interface BarProps {
  labels: Label[]
  experimentRuns: number
  aside: ReactNode
}

export function FilterBar({ labels, experimentRuns, aside }: BarProps) {
  const filter = useFilter()
  const span = timeRangeOf(filter)
  const hours = hoursOf(filter)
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
              onChange={(day) => retype({ [edge]: midnight(day, later) })}
            />
          ))}
        </div>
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
        {(filter.experiments || (experimentRuns > 0 && !filter.scenario)) && (
          <Select
            bare
            label="Experiments’ runs"
            className={selectLook(filter.experiments)}
            value={filter.experiments ?? ''}
            options={[
              ['', `Without experiments (${formatCount(experimentRuns)})`],
              ['include', 'With experiments'],
              ['only', 'Only experiments'],
            ]}
            onChange={(experiments) => set({ experiments })}
          />
        )}
        {hours && <span className="text-xs text-muted">Started {hours}</span>}
        {searchOf(filter) && (
          <Button small look="quiet" icon={X} onClick={() => setFilter({})}>
            Clear filters
          </Button>
        )}
        <div className="ml-auto flex gap-2">{aside}</div>
      </div>
    </search>
  )
}
