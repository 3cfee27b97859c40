import { useBillState } from '@/components/state/run/run-view'
import { plural } from '@/lib/base/format'
import { costWords } from '@/lib/cost/prices/price-words'

/** What the model paid to write a call's arguments, and later model calls to carry them. */
export function ArgumentsCost({ call }: { call: string }) {
  const amount = useBillState((state) => state.billed)?.bill.arguments.get(call)
  if (!amount?.tokens) return null
  return (
    <span title={`${plural(amount.tokens, 'token')}: written once as output, then sent with each later model call`}>
      ≈ {amount.costUsd ? costWords(amount) : plural(amount.tokens, 'token')}
    </span>
  )
}
