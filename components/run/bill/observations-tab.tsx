import { Tabs } from '@base-ui/react/tabs'
import { X } from 'lucide-react'
import { useMemo } from 'react'
import { argsLine } from '@/components/run/steps/describe-call'
import type { Billed } from '@/components/state/run/bill-store'
import { useLit, useRunView } from '@/components/state/run/run-view'
import { kindColour, Swatch } from '@/components/ui/charts/swatch'
import { formatCount, plural } from '@/lib/base/format'
import { billLines, carriageOf, hasMoney, recordedIn } from '@/lib/cost/bill-words'
import type { Amount } from '@/lib/cost/call-bill'
import { costWords } from '@/lib/cost/prices/price-words'
import { AmountTable } from './amount-table'
import { CalculatorLink } from './calculator-link'
import { RunColumns } from './run-columns'
import { SlimmerButton } from './slimmer-button'

function Ranking({ billed }: { billed: Billed }) {
  const { inspect, bills } = useRunView()
  const { bill } = billed
  const lit = useLit(billed)
  const recorded = useMemo(() => recordedIn(bill), [bill])
  if (recorded.length === 0)
    return (
      <p className="p-2 text-muted">
        {bill.observations.length > 0
          ? 'This trace did not record what its tools returned. “By kind” shows what is known.'
          : 'No tool has returned anything in this run.'}
      </p>
    )
  return (
    <AmountTable
      label="Observations, costliest first"
      bill={bill}
      columns={['Observation', 'Size × sends']}
      items={recorded}
      rowOf={(observation) => {
        const { seq, sends, call } = observation
        const { request, observed } = call
        return {
          name: (
            <button
              type="button"
              className="flex h-6 w-full items-center gap-1.5 -outline-offset-2"
              onClick={() => inspect(seq)}
            >
              {observed?.outcome !== 'ok' && (
                <X
                  role="img"
                  aria-label={observed?.outcome}
                  size={12}
                  strokeWidth={2.5}
                  className="shrink-0 text-bad"
                />
              )}
              <span className="link truncate">{request.name}</span>
              <code className="min-w-0 flex-1 truncate text-left text-muted">{argsLine(call)}</code>
            </button>
          ),
          amount: observation,
          figures: [`${formatCount(carriageOf(observation).each)} × ${formatCount(sends)}`],
          action: (
            <div className="flex justify-end">
              <SlimmerButton bare observation={observation} />
              <CalculatorLink billed={billed} observation={observation} />
            </div>
          ),
          props: {
            ...bills.hoverProps(seq),
            'aria-current': observation === lit || undefined,
            className: 'aria-[current]:bg-lit/15',
          },
        }
      }}
    />
  )
}

function Tools({ billed: { bill } }: { billed: Billed }) {
  if (bill.tools.length === 0) return <p className="p-2 text-muted">This run has no tools.</p>
  const words = (amount: Amount) => (hasMoney(bill) ? costWords(amount) : formatCount(amount.tokens))
  return (
    <AmountTable
      label="Totals by tool"
      bill={bill}
      columns={bill.agents.size > 0 ? ['Tool', 'Calls', 'In sub-agents'] : ['Tool', 'Calls', 'In calls', 'Catalog']}
      items={bill.tools}
      rowOf={({ name, calls, failures, arguments: asked, observations, catalog, agents, inAgents, ...amount }) => ({
        name: (
          <span title={name}>
            {name} {agents.tokens > 0 && <span className="text-muted">with its sub-agents</span>}
          </span>
        ),
        amount,
        figures: [
          calls === 0 ? 'never' : `${formatCount(calls)}${failures ? ` (${formatCount(failures)} failed)` : ''}`,
          ...(bill.agents.size > 0
            ? [
                <span key="inside" title="Counted under the tool that started the sub-agent" className="text-muted">
                  {inAgents.tokens > 0 && words(inAgents)}
                </span>,
              ]
            : [
                <span
                  key="calls"
                  title={`${plural(asked.tokens, 'token')} of arguments, and ${formatCount(observations.tokens)} of observations`}
                >
                  {formatCount(asked.tokens + observations.tokens)}
                </span>,
                formatCount(catalog.tokens),
              ]),
        ],
      })}
    />
  )
}

const Kinds = ({ billed: { bill } }: { billed: Billed }) => (
  <AmountTable
    label="Totals by kind"
    bill={bill}
    columns={['Kind']}
    items={billLines(bill)}
    rowOf={({ label, amount, kind, within }) => ({
      name: (
        <span className={within ? 'pl-3.5' : ''}>
          {kind && <Swatch colour={kindColour(kind)} />}
          {label}
        </span>
      ),
      amount,
      props: { className: within ? 'text-muted' : kind ? '' : 'font-semibold' },
    })}
  />
)

const VIEWS = [
  { name: 'Ranked', View: Ranking },
  { name: 'By tool', View: Tools },
  { name: 'By kind', View: Kinds },
]

export function ObservationsTab({ billed }: { billed: Billed }) {
  const lit = useLit(billed)
  const { calls } = billed.bill
  return (
    <Tabs.Root defaultValue="Ranked" className="flex h-full flex-col @2xl:flex-row">
      <div className="flex shrink-0 gap-x-3 gap-y-1.5 px-3.5 py-1.5 @2xl:w-56 @2xl:flex-col @2xl:border-r">
        <Tabs.List
          activateOnFocus
          aria-label="View"
          className="flex h-fit rounded-md bg-raised p-0.5 text-xs font-medium"
        >
          {VIEWS.map(({ name }) => (
            <Tabs.Tab
              key={name}
              value={name}
              className="h-6 flex-1 rounded px-2 whitespace-nowrap text-muted data-active:bg-surface data-active:text-ink"
            >
              {name}
            </Tabs.Tab>
          ))}
        </Tabs.List>
        <div className="min-h-0 flex-1">
          <RunColumns calls={calls} lit={lit} />
        </div>
        <p className="text-xs text-muted @max-2xl:hidden">
          {lit ? `Carried by ${formatCount(lit.sends)} of ` : 'All '}
          {plural(calls.length, 'model call')}
        </p>
      </div>
      {VIEWS.map(({ name, View }) => (
        <Tabs.Panel
          key={name}
          value={name}
          className="relative min-h-0 min-w-0 flex-1 overflow-auto px-2 -outline-offset-2"
        >
          <View billed={billed} />
        </Tabs.Panel>
      ))}
    </Tabs.Root>
  )
}
