import { TrendingDown, TrendingUp } from 'lucide-react'
import { FilterLink } from '@/components/state/run-filter'
import { formatMoment } from '@/components/ui/format-moment'
import { formatCount, formatUsd } from '@/lib/base/format'
import { formatShare } from '@/lib/cost/bill-words'
import { isExampleOnly, type Spend } from '@/lib/trace/listing/spend'

export function ShiftNote({ spend: { shift, shiftAmong, total } }: { spend: Spend }) {
  if (!shift) return null
  const { at, before, after } = shift
  const change = after.usd / before.usd - 1
  const Icon = change < 0 ? TrendingDown : TrendingUp
  return (
    <p role="note" className="flex items-center gap-1.5 text-xs">
      <Icon size={14} className={`shrink-0 ${change < 0 ? 'text-good' : 'text-guard'}`} />
      <span>
        <b className={`font-semibold ${change < 0 ? 'text-good' : 'text-guard'}`}>
          {isExampleOnly(total) ? 'Example cost' : 'Cost'} per run {change < 0 ? 'fell' : 'rose'}{' '}
          {formatShare(Math.abs(change))}
        </b>{' '}
        from {formatMoment(at)}: {formatUsd(before.usd)} to {formatUsd(after.usd)}
        {shiftAmong && `, in the newest ${formatCount(shiftAmong)} runs`}.{' '}
        <FilterLink to={{ tab: 'Compare', compare: 'periods', a: undefined, b: undefined }}>
          Compare before and after
        </FilterLink>
      </span>
    </p>
  )
}
