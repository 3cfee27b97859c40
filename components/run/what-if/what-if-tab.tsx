import { TriangleAlert } from 'lucide-react'
import { type ReactNode, useCallback, useDeferredValue } from 'react'
import { create } from 'zustand'
import { shortCount } from '@/components/run/bill/carriage'
import { mostOf } from '@/components/run/bill/stack'
import { useUnderPolicy } from '@/components/run/bill/use-under-policy'
import { LossWarning, lossWords, NO_LOSS_FOUND } from '@/components/setup/policy/loss-warning'
import { useInSlices } from '@/components/ui/in-slices'
import type { Billed } from '@/components/state/run/bill-store'
import { useRunState, useRunView } from '@/components/state/run/run-view'
import { Button, LinkButton } from '@/components/ui/button'
import { LineChart, sampleRange } from '@/components/ui/charts/line-chart'
import { Notice } from '@/components/ui/notice'
import { formatCount, formatUsd, plural } from '@/lib/base/format'
import type { Bill } from '@/lib/cost/bill'
import { formatShare } from '@/lib/cost/bill-words'
import type { Amount } from '@/lib/cost/call-bill'
import { priceWords } from '@/lib/cost/prices/price-words'
import {
  WHAT_IF_CAVEAT,
  type WhatIf,
  whatIfInSteps,
  type WhatIfOptions,
  type WhatIfQuestion,
} from '@/lib/cost/what-if/what-if'
import { type WindowRange, windowRangeInSteps } from '@/lib/cost/what-if/window-range'
import type { Loss } from '@/lib/engine/answer-schemas'
import { FetchRange } from './fetch-range'
import { WhatIfControls } from './what-if-controls'

const MOST_LOSSES = 3

/** The question stays while the person looks at other tabs and other runs. */
const useOptions = create<{ options: WhatIfQuestion }>(() => ({ options: {} }))
const ask = (options: WhatIfQuestion) => useOptions.setState({ options })

/** A short warning under the figure, as the full one may be out of view. A fixed height keeps the slider still. */
const Caution = ({ loss, removesText }: { loss?: Loss; removesText?: boolean }) =>
  loss ? (
    <span className="flex h-5 items-center gap-1.5 text-xs font-medium text-guard @2xl:hidden">
      <TriangleAlert size={14} className="shrink-0" />
      <span className="truncate">{lossWords(loss)}</span>
    </span>
  ) : (
    <span className="block min-h-5 text-xs leading-5 text-muted">{removesText && NO_LOSS_FOUND}</span>
  )

interface AnswerProps {
  bill: Bill
  answer: WhatIf
  range?: WindowRange
  busy: boolean
  children: ReactNode
}

function Answer({ bill, answer, range, busy, children }: AnswerProps) {
  const money = answer.savedUsd !== null && Boolean(bill.costUsd || answer.costUsd)
  const valueOf = ({ costUsd, tokens }: Amount) => (money ? (costUsd ?? 0) : tokens)
  const words = (value: number) => (money ? formatUsd(value) : plural(value, 'token'))
  const saved = money ? (answer.savedUsd ?? 0) : answer.savedTokens
  const xs = sampleRange(0, bill.calls.length)
  const runningTotals = (calls: Amount[]) => {
    const totals = [0]
    for (const call of calls) totals.push((totals.at(-1) ?? 0) + valueOf(call))
    return xs.map((count) => totals[count] ?? 0)
  }
  return (
    <>
      <output
        aria-label="Repriced"
        aria-busy={busy}
        className="order-first block tabular-nums transition-opacity aria-busy:opacity-60 aria-busy:delay-500"
      >
        {range ? (
          <FetchRange
            was={valueOf(bill)}
            amounts={[valueOf(answer), valueOf(range.oneFetch), valueOf(range.allPages)]}
            format={words}
          />
        ) : (
          <>
            <b className="text-base font-semibold">{words(valueOf(answer))}</b>{' '}
            {saved === 0 ? (
              <span className="text-muted">no change</span>
            ) : (
              <span className={saved > 0 ? 'text-good' : 'text-bad'}>
                {saved > 0 ? 'saves' : 'adds'} {words(Math.abs(saved))}
                {valueOf(bill) > 0 && ` (${formatShare(Math.abs(saved) / valueOf(bill))})`}
              </span>
            )}{' '}
            <span className="text-xs whitespace-nowrap text-muted">
              {money
                ? `${answer.savedTokens === 0 ? '' : `${formatCount(bill.tokens)} → `}${plural(answer.tokens, 'token')}`
                : answer.costUsd === 0
                  ? 'free'
                  : formatUsd(answer.costUsd)}
            </span>
          </>
        )}
        {children}
      </output>
      <div className="grid min-h-24 flex-1 @max-2xl:max-h-72">
        <LineChart
          label="The running total"
          xName="model calls"
          xs={xs}
          format={money ? formatUsd : shortCount}
          lines={[
            { name: 'As it ran', colour: 'var(--color-muted)', dashed: true, ys: runningTotals(bill.calls) },
            {
              name: range ? 'With one fetch' : 'What if',
              colour: 'var(--color-observe)',
              ys: runningTotals((range?.oneFetch ?? answer).calls),
            },
          ]}
        />
      </div>
    </>
  )
}

function* repriced(bill: Bill, changes: WhatIfOptions) {
  return { bill, answer: yield* whatIfInSteps(bill, changes), range: yield* windowRangeInSteps(bill, changes) }
}

export function WhatIfTab({ billed }: { billed: Billed }) {
  const { inspect } = useRunView()
  const { bill } = billed
  const run = useRunState((state) => state.id)
  const { options } = useOptions()
  const asked = useDeferredValue(options)
  const { observations, exact, losses, error, served, busy } = useUnderPolicy(billed, asked)
  const reprice = useCallback(() => repriced(bill, { ...asked, observations }), [bill, asked, observations])
  const { value: answered, isWorking } = useInSlices(reprice)
  const removesText =
    asked.policy !== 'compact' &&
    exact &&
    (exact.maskAfter !== undefined || exact.sizes.some(({ was, tokens }) => tokens < was))
  return (
    <div className="flex min-h-full flex-col gap-x-6 gap-y-1.5 px-3.5 py-2 @2xl:flex-row">
      <div className="space-y-1.5 @2xl:w-1/2">
        <WhatIfControls
          options={options}
          onChange={ask}
          run={run}
          tools={bill.tools.filter(({ calls }) => calls > 0).map(({ name }) => name)}
          mostTokens={mostOf(bill.observations, ({ size }) => size)}
          mostSends={mostOf(bill.observations, ({ sends }) => sends)}
        />
        <div className="flex items-center justify-between gap-2 text-xs text-muted">
          <p>
            {WHAT_IF_CAVEAT}{' '}
            {asked.policy &&
              !served &&
              'With no server, sizes are only held to the limit: nothing is picked, compacted, restored or checked for lost text. '}
            {options.model?.price && priceWords(options.model.price)}
          </p>
          {Object.values(options).some(Boolean) && (
            <Button small onClick={() => ask({})}>
              Reset
            </Button>
          )}
        </div>
      </div>
      <div className="flex min-w-0 flex-1 flex-col gap-1 @max-2xl:contents">
        {error && <Notice bad>{error}</Notice>}
        {asked.policy && losses.length > 0 && (
          <LossWarning who={plural(losses.length, 'later step')} policy={asked.policy}>
            {losses.slice(0, MOST_LOSSES).map((loss, index) => (
              <li key={index}>
                <LinkButton className="min-h-6 text-left" onClick={() => inspect(loss.seq)}>
                  {lossWords(loss)}
                </LinkButton>
              </li>
            ))}
          </LossWarning>
        )}
        {!error && answered && (
          <Answer {...answered} busy={busy || isWorking}>
            {asked.policy && served && <Caution loss={losses[0]} removesText={removesText} />}
          </Answer>
        )}
      </div>
    </div>
  )
}
