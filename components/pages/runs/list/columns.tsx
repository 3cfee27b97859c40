import { ArrowDown, ArrowUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { STOP_REASONS } from '@/components/run/steps/stop-reasons'
import type { People } from '@/components/state/people'
import { useRunsView } from '@/components/state/run-filter'
import { Chip } from '@/components/ui/chip'
import { formatCount } from '@/lib/base/format'
import { costWords } from '@/lib/cost/prices/price-words'
import type { RunListing } from '@/lib/trace/listing/listing'
import type { SortColumn } from '@/lib/trace/listing/run-filter'

export interface Column {
  /** Without it, the list cannot be sorted by this column. */
  sort?: SortColumn | `label.${string}`
  name: string
  /** In pixels. */
  width?: number
  /** For its heading and its cells. */
  className?: string
  cell: (run: RunListing) => ReactNode
}

const WIDE = 'max-xl:hidden'
const MEDIUM = 'max-lg:hidden'
const NARROW = 'max-sm:hidden'
const shortMoment = new Intl.DateTimeFormat(undefined, { dateStyle: 'short', timeStyle: 'short' })
const GREATEST_FIRST = new Set(['modelCalls', 'toolCalls', 'tokens', 'cost', 'started'])

function stopCell({ stopReason, status }: RunListing) {
  if (stopReason) return <Chip tone={STOP_REASONS[stopReason].tone}>{stopReason}</Chip>
  return status === 'stopped' ? (
    <Chip title="The trace does not say how it ended">unknown</Chip>
  ) : (
    <Chip tone="info">{status}</Chip>
  )
}

function originCell({ forkOf, service, scenario, source }: RunListing) {
  const origin = service ?? scenario
  return (
    <span title={origin} className="normal-nums">
      {forkOf && (
        <span title="Its figures leave out what it copied from the original" className="text-xs text-muted">
          fork of{' '}
        </span>
      )}
      {origin}
      {source !== 'turnscope' && source !== origin && <span className="text-xs text-muted"> · {source}</span>}
    </span>
  )
}

function costCell(run: RunListing) {
  const isExample = run.example && run.costUsd !== null
  return (
    <span className={run.example || run.costUsd === null ? 'text-muted' : ''}>
      {isExample ? <span className="text-xs">example </span> : run.estimated && run.costUsd ? '≈ ' : ''}
      {costWords(run)}
    </span>
  )
}

const startedCell = ({ untimed, createdAt }: RunListing) => (
  <span
    className="text-muted normal-nums"
    title={untimed ? 'When it was imported. Its trace kept no times.' : undefined}
  >
    {untimed ? (
      <span className="text-xs">imported {new Date(createdAt).toLocaleDateString()}</span>
    ) : (
      shortMoment.format(createdAt)
    )}
  </span>
)

/** A folder is told from others by its end. */
const labelCell = (value = '') => (
  <span title={value} className="normal-nums">
    {/^(\/|\w:\\)/.test(value) ? value.split(/[\\/]/).findLast(Boolean) : value}
  </span>
)

/** The columns after the title. `label` is the key of a label to show, which takes the place of the counts of calls. */
export function columnsOf(label: string | undefined, hasExample: boolean, people?: People): Column[] {
  // The person's column must not take its room from the title.
  const spare = people ? 'max-2xl:hidden' : WIDE
  const counts: Column[] = [
    {
      sort: 'modelCalls',
      name: 'Model calls',
      width: 86,
      className: `text-right max-[1400px]:hidden ${spare}`,
      cell: (run) => formatCount(run.modelCalls),
    },
    {
      sort: 'toolCalls',
      name: 'Tool calls',
      width: 76,
      className: `text-right ${spare}`,
      cell: (run) => formatCount(run.toolCalls),
    },
  ]
  const owners = (nameOf: People['nameOf']): Column => ({
    name: 'Person',
    width: 112,
    className: NARROW,
    cell: ({ owner }) => <span title={nameOf(owner)}>{owner && nameOf(owner)}</span>,
  })
  return [
    ...(people ? [owners(people.nameOf)] : []),
    { sort: 'stop', name: 'Stop reason', width: 104, cell: stopCell },
    { sort: 'origin', name: 'Scenario or service', width: 128, className: MEDIUM, cell: originCell },
    {
      sort: 'model',
      name: 'Model',
      width: 140,
      className: `text-muted ${WIDE}`,
      cell: ({ model }) => (
        <span title={model} className="normal-nums">
          {model.replace(/^[\w-]+:/, '')}
        </span>
      ),
    },
    ...(label
      ? [
          {
            sort: `label.${label}`,
            name: label.charAt(0).toUpperCase() + label.slice(1),
            width: 132,
            className: MEDIUM,
            cell: ({ labels }) => labelCell(Object.hasOwn(labels, label) ? labels[label] : ''),
          } satisfies Column,
        ]
      : counts),
    {
      sort: 'tokens',
      name: 'Tokens',
      width: 124,
      className: `text-right ${people && label ? spare : MEDIUM}`,
      cell: (run) => (run.estimated ? '≈ ' : '') + formatCount(run.tokens),
    },
    { sort: 'cost', name: 'Cost', width: hasExample ? 140 : 100, className: `text-right ${NARROW}`, cell: costCell },
    { sort: 'started', name: 'Started', width: 144, className: NARROW, cell: startedCell },
  ]
}

/** Sorts the list by its column, and on a second click the other way. */
export function SortHeading({ sort: column, name, width, className }: Omit<Column, 'cell'>) {
  const [{ sort = '-started' }, setView] = useRunsView()
  const order = sort === column ? 'ascending' : sort === `-${column}` ? 'descending' : undefined
  if (column === undefined)
    return (
      <th className={className} style={{ width }}>
        {name}
      </th>
    )
  const isDescending = order ? order === 'ascending' : GREATEST_FIRST.has(column)
  const Arrow = order === 'ascending' ? ArrowUp : ArrowDown
  return (
    <th aria-sort={order} className={className} style={{ width }}>
      <button
        type="button"
        className={`inline-flex items-center gap-0.5 hover:text-ink ${order ? 'text-ink' : ''}`}
        onClick={() => setView({ sort: isDescending ? `-${column}` : column })}
      >
        {name}
        {order && <Arrow size={11} className="shrink-0" />}
      </button>
    </th>
  )
}
