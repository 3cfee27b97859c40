import { Play } from 'lucide-react'
import { currentAccess, useAccess } from '@/components/api/access-store'
import { callWithAccess } from '@/components/api/call'
import { documentsOf } from '@/components/api/documents'
import { useApi } from '@/components/api/queries'
import { useAction } from '@/components/api/use-action'
import { PriceOffer } from '@/components/setup/prices/price-offer'
import { usePricesVersion } from '@/components/state/prices/price-store'
import { useScenario } from '@/components/state/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Notice } from '@/components/ui/notice'
import { formatEstimate, isUnknown, type KindName } from '@/lib/experiments/experiment'
import { isWithin, Limit } from '@/lib/experiments/attempt'
import { LimitFields } from './limit-fields'

const DEFAULT_LIMIT = Limit.parse({})

/** The limit that was last set, for each kind of experiment. */
const limits = documentsOf<Limit>('limit')

interface StartProps {
  kind: KindName
  /** The request for this kind of experiment. Null while there is nothing to run. */
  request: object | null
  label: string
  /** Only the scripted model is asked, so its prices are examples. */
  free?: boolean
  onStarted: (id: string) => void
}

/** The estimate, the limit and the button that starts an experiment. */
export function StartPanel({ kind, request, label, free, onStarted }: StartProps) {
  const limit = limits.useAll().get(kind) ?? DEFAULT_LIMIT
  const agreed = useAccess((state) => state.agreed.length)
  const { model } = useScenario()
  const prices = usePricesVersion()
  const { data: estimate, error: problem } = useApi(
    'POST /api/experiments/estimate',
    request && { body: { kind, request, access: currentAccess() } },
    { dependsOn: [agreed, prices], debounceMs: 300 },
  )
  const { busy, error, attempt } = useAction()
  const start = async () =>
    onStarted((await callWithAccess('POST /api/experiments', { body: { kind, request, limit } })).id)
  return (
    <div className="space-y-2.5">
      <LimitFields limit={limit} estimate={estimate} onChange={(next) => limits.set(kind, next)} />
      <div className="flex flex-wrap items-center gap-x-3 gap-y-1.5">
        <Button look="primary" icon={Play} disabled={!request || busy} onClick={() => attempt(start)}>
          {label}
        </Button>
        <output aria-label="Estimate" className="text-muted">
          {estimate
            ? `${formatEstimate(estimate)}${free ? `${isUnknown(estimate) ? '' : ' at example prices'}. Nothing is paid` : ''}.`
            : request && !problem && 'Estimating…'}
        </output>
        {estimate && !free && <PriceOffer missing={estimate.unpricedTokens > 0} choice={model} />}
      </div>
      {estimate && !isWithin(estimate, limit) && (
        <Notice>The estimate is above the limit, so this will stop early. You can raise the limit and resume.</Notice>
      )}
      {error ? <Notice bad>{error}</Notice> : problem && <Notice>{problem}</Notice>}
    </div>
  )
}
