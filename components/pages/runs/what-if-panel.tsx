import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { useState } from 'react'
import { create } from 'zustand'
import { call, type Input } from '@/components/api/call'
import { queryClient, wait } from '@/components/api/queries'
import { FetchRange } from '@/components/run/what-if/fetch-range'
import { WhatIfControls } from '@/components/run/what-if/what-if-controls'
import { LossWarning, lossWords, NO_LOSS_FOUND } from '@/components/setup/policy/loss-warning'
import { FilterLink, useFilter } from '@/components/state/run-filter'
import { runAddress } from '@/components/state/run/address'
import { Button } from '@/components/ui/button'
import { Link } from '@/components/ui/link'
import { Pending } from '@/components/ui/notice'
import { formatCount, formatUsd, plural } from '@/lib/base/format'
import { formatShare } from '@/lib/cost/bill-words'
import { WHAT_IF_CAVEAT, type WhatIfQuestion } from '@/lib/cost/what-if/what-if'
import type { WhatIfRow } from '@/lib/engine/answer-schemas'
import { CsvButton } from '@/components/run/export/csv-button'
import { whatIfRows } from './csv-rows'

const QUIET_MS = 250
const ORDER = ['real', 'example', 'none']
const PRICE_WORDS = { real: 'with a price', example: 'at the example price', none: 'with no price' }

/** The question stays while the person looks at other tabs and other filters. */
const useOptions = create<{ options: WhatIfQuestion }>(() => ({ options: {} }))

function Row({ row }: { row: WhatIfRow }) {
  const priced = row.newUnpriced === 0
  const money = row.usd > 0 && priced
  const [was, is] = money ? [row.usd, row.newUsd] : [row.tokens, row.newTokens]
  const change = Math.abs(was - is) / (was || 1)
  const link = (
    <FilterLink to={{ price: row.price }} className="link block text-xs text-muted">
      {plural(row.runs, 'run')} {PRICE_WORDS[row.price]}
    </FilterLink>
  )
  if (row.allPagesTokens > row.newTokens)
    return (
      <li>
        {link}
        <FetchRange
          was={was}
          amounts={money ? [is, row.oneFetchUsd, row.allPagesUsd] : [is, row.oneFetchTokens, row.allPagesTokens]}
          format={money ? formatUsd : (tokens) => plural(tokens, 'token')}
        />
      </li>
    )
  return (
    <li>
      {link}
      {change > 1e-9 && `${money ? formatUsd(was) : formatCount(was)} → `}
      <b className="font-semibold">{money ? formatUsd(is) : plural(is, 'token')}</b>{' '}
      {change > 1e-9 && (
        <span className={is < was ? 'text-good' : 'text-bad'}>
          {is < was ? 'saves' : 'adds'} {formatShare(change)}
        </span>
      )}
      {!money && priced && row.newUsd > 0 && <span className="text-muted"> for {formatUsd(row.newUsd)}</span>}
    </li>
  )
}

/** Leaving, or asking something else, stops the work on the server too. */
function useAnswer(body: Input<'POST /api/runs/what-if'>['body'], question: string) {
  async function queryFn({ signal }: { signal: AbortSignal }) {
    await wait(QUIET_MS)
    return { question, answer: await call('POST /api/runs/what-if', { body }, signal) }
  }
  const { data, error, isFetching } = useQuery(
    { queryKey: [question, body.all], queryFn, placeholderData: keepPreviousData },
    queryClient,
  )
  return { answer: data?.answer, error: error?.message, stale: data?.question !== question, busy: isFetching }
}

export function WhatIfPanel({ tools }: { tools: string[] }) {
  const { options } = useOptions()
  const filter = useFilter()
  const question = JSON.stringify([filter, options])
  const [exact, setExact] = useState<string>()
  const all = exact === question
  const { answer, error, stale, busy } = useAnswer({ filter, options, all }, question)
  return (
    <div className="@container">
      <div className="flex flex-col gap-x-5 gap-y-2 px-3.5 py-2 @xl:flex-row">
        <div className="shrink-0 space-y-1.5 @xl:w-82">
          <WhatIfControls tools={tools} options={options} onChange={(options) => useOptions.setState({ options })} />
          <p className="text-xs text-muted">{WHAT_IF_CAVEAT}</p>
        </div>
        <section
          aria-label="Repriced"
          aria-live="polite"
          aria-busy={busy}
          className="min-w-0 flex-1 space-y-1 tabular-nums"
        >
          {(error || !answer) && <Pending error={error}>Repricing…</Pending>}
          {answer && (
            <>
              <div className="flex items-center justify-between gap-1">
                <p className="font-medium">
                  {answer.counted < answer.matching ? `A sample: ${formatCount(answer.counted)} of ` : 'Over '}
                  {plural(answer.matching, 'run')}
                </p>
                {!stale && <CsvButton name="what-if" rows={() => whatIfRows(answer)} />}
              </div>
              <ul className={`space-y-1 transition-opacity ${busy ? 'opacity-60 delay-500' : ''}`}>
                {answer.rows
                  .toSorted((a, b) => ORDER.indexOf(a.price) - ORDER.indexOf(b.price))
                  .map((row) => (
                    <Row key={row.price} row={row} />
                  ))}
              </ul>
              {!stale &&
                options.policy &&
                answer.lossy === 0 &&
                answer.rows.some((row) => row.newTokens < row.tokens) && (
                  <p className="text-xs text-muted">{NO_LOSS_FOUND}</p>
                )}
              {!stale && options.policy && answer.lossy > 0 && (
                <LossWarning
                  who={`${formatCount(answer.lossy)} of ${plural(answer.counted, 'run')}`}
                  policy={options.policy}
                >
                  {answer.losses.map((loss) => (
                    <li key={loss.id}>
                      <Link href={runAddress(loss.id, loss.seq)} className="link flex min-h-6 items-center">
                        {lossWords(loss)}
                      </Link>
                    </li>
                  ))}
                </LossWarning>
              )}
              {answer.counted < answer.matching && (
                <Button small onClick={() => setExact(all ? undefined : question)}>
                  {all ? 'Repricing all… Stop' : `Reprice all ${formatCount(answer.matching)}`}
                </Button>
              )}
            </>
          )}
        </section>
      </div>
    </div>
  )
}
