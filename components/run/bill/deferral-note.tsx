import { useMemo } from 'react'
import { formatCount, formatUsd, plural } from '@/lib/base/format'
import type { Bill } from '@/lib/cost/bill'
import { deferralBillOf } from '@/lib/cost/deferral-bill'

const money = (usd: number | null) => (usd ? ` (${formatUsd(usd)})` : '')

/** What deferring tools saved and cost in one run. */
export function DeferralNote({ bill }: { bill: Bill }) {
  const deferral = useMemo(() => deferralBillOf(bill), [bill])
  if (!deferral) return null
  const { catalogTokensSaved: saved, searches, lostCache } = deferral
  return (
    <p className="mx-3.5 shrink-0 text-xs text-muted">
      Deferring {saved < 0 ? 'added' : 'left out'} ≈ {formatCount(Math.abs(saved))} catalog tokens.
      {searches.count > 0 &&
        ` Searching took ${plural(searches.count, 'more call')}, of ${plural(searches.tokens, 'token')}${money(searches.costUsd)}.`}
      {lostCache.tokens > 0 && ` Loading lost ${plural(lostCache.tokens, 'cached token')}${money(lostCache.costUsd)}.`}
    </p>
  )
}
