import { formatCount, formatMs, plural } from '@/lib/base/format'
import { spentWords } from '@/lib/cost/prices/price-words'
import { isRepeatedTurn } from '@/lib/trace/copied'
import type { Turn } from '@/lib/trace/run'

/** What a turn of a trace spent, sub-agents included. It has no caps to be measured against. */
export function TracedTotals({ turn }: { turn: Turn }) {
  const { iterations, spent } = turn
  const unbilled = isRepeatedTurn(turn) ? 'billed in another run' : 'usage not recorded'
  const about = spent.estimated ? '≈ ' : ''
  const figures = [
    plural(iterations.length, 'iteration'),
    spent.tokens > 0 ? `${about}${formatCount(spent.tokens)} tokens` : unbilled,
    spent.tokens > 0 && (spent.incomplete ? 'cost unknown' : spentWords(spent)),
    spent.ms > 0 ? formatMs(spent.ms) : 'time not recorded',
  ]
  return <p className="text-xs text-muted tabular-nums">This turn: {figures.filter(Boolean).join(' · ')}</p>
}
