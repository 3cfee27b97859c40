import type { ReactNode } from 'react'
import { SlimmerLink } from '@/components/run/bill/slimmer-link'
import { FilterLink } from '@/components/state/run-filter'
import { runAddress } from '@/components/state/run/address'
import { KnownCost } from '@/components/ui/content/known-cost'
import { Link } from '@/components/ui/link'
import { Empty } from '@/components/ui/notice'
import { formatCount, formatMs, formatUsd, plural } from '@/lib/base/format'
import { formatShare } from '@/lib/cost/bill-words'
import type { Overview } from '@/lib/engine/answer-schemas'
import type { Money, ToolRollup } from '@/lib/trace/listing/rollup'
import { meanOrNull, realUsd } from './csv-rows'
import { SliceButton } from './slice-button'

const MOST_TOOLS = 100
const HIGH_ERROR_RATE = 0.1

type Column<Row> = [name: string, cell: (row: Row) => ReactNode, explained?: string]

function FigureTable<Row>({ label, rows, columns }: { label: string; rows: Row[]; columns: Column<Row>[] }) {
  return (
    <table aria-label={label} className="data-table whitespace-nowrap [&_td]:py-1">
      <thead>
        <tr>
          {columns.map(([name, , explained], index) => (
            <th key={name} title={explained} className={index > 0 ? 'pl-0 text-right xl:pl-3' : ''}>
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, place) => (
          <tr key={place} className="hover:bg-sunken">
            {columns.map(([name, cell], index) => (
              <td key={name} className={index > 0 ? 'pl-0 text-right xl:pl-3' : 'w-full max-w-0 min-w-60 truncate'}>
                {cell(row) ?? <span className="text-muted">–</span>}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  )
}

function realCost(money: Money): ReactNode {
  const usd = realUsd(money)
  if (usd === null) return money.unpriced > 0 ? <span className="text-muted">no price</span> : null
  return <KnownCost unpricedRuns={money.unpriced}>{formatUsd(usd)}</KnownCost>
}

/** The example price has a column of its own, so that it is never read as money spent. */
function moneyColumns(rows: Money[]): Column<Money>[] {
  const columns: (Column<Money> | false)[] = [
    [
      'Billed tokens',
      ({ tokens }) => formatCount(tokens),
      'Over every model call that carried it. A tool’s include its calls’ arguments and its sub-agents',
    ],
    rows.some((row) => realCost(row) !== null) && ['Cost', realCost],
    rows.some(({ exampleUsd }) => exampleUsd > 0) && [
      'Example cost',
      ({ exampleUsd }) => (exampleUsd > 0 ? <span className="text-muted">{formatUsd(exampleUsd)}</span> : null),
      'At the scripted model’s made-up price',
    ],
  ]
  return columns.filter((column) => column !== false)
}

const NO_CALLS = <Empty title="No tool calls">A turn is counted here once it has stopped or paused.</Empty>

const mean = (total: number, count: number, format: (value: number) => string) => {
  const value = meanOrNull(total, count)
  return value === null ? null : format(value)
}

/** A slice is chosen on some runs and confirmed on others, so one run offers none. */
const toolColumn = (runs: number): Column<ToolRollup> => [
  'Tool',
  (row) => (
    <div className="-my-0.5 flex items-center justify-between gap-2">
      <FilterLink to={{ tool: row.tool }} className="link truncate">
        {row.tool}
      </FilterLink>
      {runs > 1 && <SliceButton key={row.tool} {...row} />}
    </div>
  ),
]

const TOOL_COLUMNS: Column<ToolRollup>[] = [
  ['Calls', ({ calls }) => formatCount(calls)],
  [
    'Errors',
    ({ tool, calls, failures }) =>
      failures === 0 ? (
        '0%'
      ) : (
        <FilterLink
          to={{ failed: tool }}
          title={`${formatCount(failures)} of ${plural(calls, 'call')}`}
          className={failures / calls >= HIGH_ERROR_RATE ? 'link font-semibold text-bad' : 'link'}
        >
          {formatShare(failures / calls)}
        </FilterLink>
      ),
  ],
  ['Mean time', ({ ms, timed }) => mean(ms, timed, formatMs)],
  [
    'Mean size',
    ({ size, sized }) => mean(size, sized, formatCount),
    'Of one send of an observation, in tokens as billed',
  ],
]

const IN_AGENTS: Column<ToolRollup> = [
  'In sub-agents',
  ({ inAgentsUsd, inAgentsTokens }) =>
    inAgentsTokens > 0 ? (
      <span className="text-muted">{inAgentsUsd > 0 ? formatUsd(inAgentsUsd) : plural(inAgentsTokens, 'token')}</span>
    ) : null,
  'What sub-agents paid for its calls. That is in the cost of the tool that started them',
]

export function ToolTable({ overview: { tools, runs } }: { overview: Overview }) {
  if (tools.length === 0) return NO_CALLS
  return (
    <>
      <FigureTable
        label="Tools"
        rows={tools.slice(0, MOST_TOOLS)}
        columns={[
          toolColumn(runs),
          ...TOOL_COLUMNS,
          ...moneyColumns(tools),
          ...(tools.some((tool) => tool.inAgentsTokens > 0) ? [IN_AGENTS] : []),
        ]}
      />
      {tools.length > MOST_TOOLS && (
        <p className="p-3 text-muted">These are the {MOST_TOOLS} costliest. The CSV has them all.</p>
      )}
    </>
  )
}

const OBSERVATION_COLUMNS: Column<Overview['observations'][number]>[] = [
  [
    'Observation',
    ({ id, seq, size, tool, title }) => (
      <span className="-my-1 flex items-center justify-between gap-1">
        <Link href={runAddress(id, seq)} className="link truncate">
          {tool} <span className="text-muted">in “{title || 'Untitled'}”</span>
        </Link>
        <SlimmerLink run={id} of={{ seq, size }} tool={tool} />
      </span>
    ),
  ],
  ['Size', ({ size }) => formatCount(size), 'Of one send, in tokens as billed'],
  ['Sends', ({ sends }) => formatCount(sends)],
]

export function ObservationTable({ overview: { observations } }: { overview: Overview }) {
  if (observations.length === 0) return NO_CALLS
  return (
    <FigureTable
      label="Costliest observations"
      rows={observations}
      columns={[...OBSERVATION_COLUMNS, ...moneyColumns(observations)]}
    />
  )
}
