'use client'
import { NuqsAdapter } from 'nuqs/adapters/next/app'
import { type ReactNode, Suspense, useEffect } from 'react'
import { restoreAccess, useAccess } from '@/components/api/access-store'
import { DropZone } from '@/components/run/import/drop-zone'
import { PricesHost } from '@/components/setup/prices/prices-host'
import { Button } from '@/components/ui/button'
import { ignoreRepeats } from '@/components/ui/ignore-repeats'
import { Empty } from '@/components/ui/notice'
import { onDemand } from '@/components/ui/on-demand'
import { Header } from './header'
import { UnstoredEdits } from './unstored-edits'
import { useWorkspace } from './use-workspace'

const ConsentDialog = onDemand(async () => (await import('./consent-dialog')).ConsentDialog)
const TokenGate = onDemand(async () => (await import('./token-gate')).TokenGate)

export function AppShell({ children }: { children: ReactNode }) {
  const token = useAccess((state) => state.token)
  const locked = useAccess((state) => state.token === null || state.refused)
  const asking = useAccess((state) => state.asking !== undefined)
  const { ready, error, retry } = useWorkspace(Boolean(token) && !locked)

  useEffect(() => ignoreRepeats(), [])
  useEffect(() => {
    restoreAccess()
    // A link pasted into an open tab changes only the fragment, and another tab may add a key.
    for (const name of ['hashchange', 'storage']) addEventListener(name, restoreAccess)
    return () => ['hashchange', 'storage'].forEach((name) => removeEventListener(name, restoreAccess))
  }, [])

  return (
    <div className="flex h-dvh flex-col">
      <Header ready={ready && !locked} />
      <UnstoredEdits />
      <main className="min-h-0 flex-1">
        {locked ? (
          <TokenGate />
        ) : ready ? (
          <NuqsAdapter>
            <Suspense>{children}</Suspense>
          </NuqsAdapter>
        ) : (
          error && (
            <Empty title="Turnscope could not start">
              <p>{error}</p>
              <Button onClick={retry}>Try again</Button>
            </Empty>
          )
        )}
      </main>
      {ready && !locked && <DropZone />}
      {ready && !locked && <PricesHost />}
      {asking && <ConsentDialog />}
    </div>
  )
}
