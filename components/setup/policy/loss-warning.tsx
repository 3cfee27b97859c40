import { TriangleAlert } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Loss } from '@/lib/engine/answer-schemas'
import { parsePolicy } from '@/lib/policies/policy'

export function lossWords({ usedBy, from, quotes, asked }: Loss): string {
  const quoted = quotes.map((quote) => `“${quote}”`).join(', ')
  if (asked) return `The message asks about ${quoted}, which ${from} would no longer show`
  return `${usedBy === undefined ? 'The answer' : `A call to ${usedBy}`} used ${quoted} from ${from}`
}

export const NO_LOSS_FOUND =
  'No use of the removed text was found, but only an experiment shows that the answer survives.'

/** `who` used text that the policy would have removed. The children are list items that say where. */
export const LossWarning = ({ who, policy, children }: { who: string; policy: string; children: ReactNode }) => (
  <div role="note" aria-label="Removed text" className="flex gap-2 rounded-lg bg-guard/10 p-2 text-xs">
    <TriangleAlert size={14} className="mt-px shrink-0 text-guard" />
    <div className="min-w-0 space-y-0.5 wrap-anywhere">
      <p className="font-medium">
        {who} used text that{' '}
        {parsePolicy(policy).kind === 'window'
          ? 'is past the first page, so the model would have had to fetch it.'
          : 'this policy would have removed.'}
      </p>
      <ul className="space-y-0.5">{children}</ul>
    </div>
  </div>
)
