import { formatMoment } from '@/components/ui/format-moment'
import { ProgressBar } from '@/components/ui/progress-bar'
import { formatUsd } from '@/lib/base/format'
import type { Budget } from '@/lib/engine/grants/grants-schema'

export const BudgetLeft = ({ budget: { leftUsd, dailyUsd, heldUsd, renewsAt } }: { budget: Budget }) => (
  <section aria-label="Budget" className="space-y-1.5 rounded-lg bg-raised p-2.5">
    <p className="font-medium">
      {leftUsd > 0 ? `${formatUsd(leftUsd)} of today’s ${formatUsd(dailyUsd)} is left.` : 'Today’s budget is used up.'}
    </p>
    <ProgressBar
      aria-hidden
      className="block w-full [&::-webkit-progress-bar]:bg-line!"
      value={leftUsd}
      max={dailyUsd || 1}
    />
    <p className="text-xs text-muted">
      {leftUsd > 0 && 'The project lends you its key, so you need none. '}
      {heldUsd > 0 && `${formatUsd(heldUsd)} is set aside for calls whose cost is not known. `}
      The budget starts anew on {formatMoment(renewsAt)}.
      {leftUsd <= 0 && ' Until then, use the scripted model or a key of your own.'}
    </p>
  </section>
)
