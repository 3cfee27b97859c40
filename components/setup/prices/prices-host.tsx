import { useEffect } from 'react'
import { useAccess } from '@/components/api/access-store'
import { loadStatus, usePrices } from '@/components/state/prices/price-store'
import { onDemand } from '@/components/ui/on-demand'

/** Where version 0.1 kept a person's own prices. */
const IN_BROWSER = 'turnscope.prices'

const PricesDialog = onDemand(async () => (await import('./prices-dialog')).PricesDialog)

/** Keeps the price status current, and renders the prices dialog, so that it stays open when its opener unmounts. */
export function PricesHost() {
  const asking = usePrices((state) => state.asking)
  useEffect(() => {
    const load = () => void loadStatus()
    if (useAccess.getState().isTeam || localStorage.getItem(IN_BROWSER) === null) load()
    else void import('./migrate-prices').then(({ migratePrices }) => migratePrices(IN_BROWSER)).then(load, load)
    addEventListener('focus', load)
    return () => removeEventListener('focus', load)
  }, [])
  return asking && <PricesDialog {...asking} />
}
