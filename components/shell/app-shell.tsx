'use client'
import { type ReactNode, Suspense, useEffect } from 'react'
import { restoreAccess, useAccess } from '@/components/api/access-store'
import { ImportAnywhere } from '@/components/import/import-anywhere'
import { PricesAnywhere } from '@/components/prices/prices-anywhere'
import { loadScenarios, useScenarios } from '@/components/scenario/scenario-store'
import { Button } from '@/components/ui/button'
import { Empty } from '@/components/ui/notice'
import { ConsentDialog } from './consent-dialog'
import { Header } from './header'
import { TokenGate } from './token-gate'

export function AppShell({ children }: { children: ReactNode }) {
  const token = useAccess((state) => state.token)
  const locked = useAccess((state) => state.token === null || state.refused)
  const ready = useScenarios((state) => state.entries.length > 0)
  const error = useScenarios((state) => state.error)

  useEffect(() => {
    restoreAccess()
    // A link pasted into an open tab changes only the fragment, and another tab may add a key or an agreement.
    for (const name of ['hashchange', 'storage']) addEventListener(name, restoreAccess)
    return () => ['hashchange', 'storage'].forEach((name) => removeEventListener(name, restoreAccess))
  }, [])
  useEffect(() => void (token && !locked && loadScenarios()), [token, locked])

  return (
    <div className="flex h-dvh flex-col">
      <Header ready={ready && !locked} />
      <main className="min-h-0 flex-1">
        {locked ? (
          <TokenGate />
        ) : ready ? (
          <Suspense>{children}</Suspense>
        ) : (
          error && (
            <Empty title="Turnscope could not start">
              <p>{error}</p>
              <Button onClick={loadScenarios}>Try again</Button>
            </Empty>
          )
        )}
      </main>
      {ready && !locked && <ImportAnywhere />}
      {ready && !locked && <PricesAnywhere />}
      <ConsentDialog />
    </div>
  )
}
