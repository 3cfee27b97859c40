import { plural } from '@/lib/base/format'

/** A sum of costs, marked as a lower bound if it leaves out runs with no price. */
export const KnownCost = ({ unpricedRuns, children }: { unpricedRuns: number; children: string }) =>
  unpricedRuns > 0 ? (
    <span title={`And more in ${plural(unpricedRuns, 'run')} with no price`}>≥ {children}</span>
  ) : (
    children
  )
