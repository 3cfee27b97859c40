import { useQuery } from '@tanstack/react-query'
import { RefreshCw } from 'lucide-react'
import { useEffect, useEffectEvent, useState } from 'react'
import { call } from '@/components/api/call'
import { queryClient } from '@/components/api/queries'
import { useAction } from '@/components/api/use-action'
import {
  loadStatus,
  openPrices,
  type PriceRequest,
  showStatus,
  usePriceStatus,
} from '@/components/state/prices/price-store'
import { Button } from '@/components/ui/button'
import { Dialog } from '@/components/ui/dialog'
import { Select, TextField } from '@/components/ui/fields/fields'
import { Notice } from '@/components/ui/notice'
import { plural } from '@/lib/base/format'
import { type PriceTarget, targetKey } from '@/lib/cost/prices/own-price'
import type { UnpricedModel } from '@/lib/engine/prices/backfill'
import { OwnPriceForm } from './own-price-form'

function PublishedList({ update }: Pick<PriceRequest, 'update'>) {
  const status = usePriceStatus()
  const [done, setDone] = useState<string>()
  const { busy, error, attempt } = useAction()
  const fetchList = () =>
    attempt(async () => {
      const change = await call('POST /api/prices/update', {})
      await showStatus(change)
      setDone(change.message)
    })
  const onOpen = useEffectEvent(() => void (update && fetchList()))
  useEffect(() => onOpen(), [])
  return (
    <section aria-label="Price list" className="space-y-2">
      <div className="flex items-center justify-between gap-3">
        <p>
          {status && `The list of ${status.date} has ${plural(status.models, 'model')}.`}
          {status?.stale && ' It is over a month old.'}
          <span className="block text-xs text-muted">From genai-prices. It is fetched only when you ask.</span>
        </p>
        <Button icon={RefreshCw} disabled={busy} onClick={fetchList}>
          {busy ? 'Updating…' : 'Update'}
        </Button>
      </div>
      {error ? <Notice bad>{error}</Notice> : !busy && done && <Notice>{done}</Notice>}
    </section>
  )
}

const nameOf = ({ model, baseUrl }: PriceTarget) => (baseUrl ? `${model} at ${baseUrl}` : model)

function OwnPrices({ given, unpriced }: { given?: PriceTarget; unpriced: UnpricedModel[] }) {
  const own = usePriceStatus()?.own
  const [known] = useState(() => {
    const targets: PriceTarget[] = [...(given ? [given] : []), ...unpriced, ...(own ?? [])]
    return new Map(targets.map(({ model, baseUrl }) => [targetKey({ model, baseUrl }), { model, baseUrl }]))
  })
  const [key, setKey] = useState([...known.keys()][0] ?? '')
  const [typed, setTyped] = useState('')
  const target = known.get(key) ?? { model: typed.trim() }
  const options = [...known].map(([value, each]): [string, string] => [value, nameOf(each)])
  return (
    <section aria-label="Your own price" className="space-y-3 border-t pt-3">
      {known.size > 0 && (
        <Select
          label="Your own price for"
          value={key}
          options={[...options, ['', 'Another model…']]}
          onChange={setKey}
        />
      )}
      {!key && <TextField label="Model" hint="ID or PROVIDER:ID" value={typed} onChange={setTyped} />}
      {target.model && <OwnPriceForm key={targetKey(target)} target={target} />}
    </section>
  )
}

export function PricesDialog({ target, update }: PriceRequest) {
  const queryFn = async () => (await Promise.all([call('GET /api/prices/unpriced', {}), loadStatus()]))[0].models
  const { data, error } = useQuery({ queryKey: ['GET /api/prices/unpriced'], queryFn }, queryClient)
  return (
    <Dialog title="Prices" onClose={() => openPrices(undefined)}>
      <PublishedList update={update} />
      {data ? <OwnPrices given={target} unpriced={data} /> : error && <Notice bad>{error.message}</Notice>}
    </Dialog>
  )
}
