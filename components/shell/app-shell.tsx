'use client'
import { usePathname } from 'next/navigation'
import { NuqsAdapter } from 'nuqs/adapters/next/app'
import { type ReactNode, Suspense, useEffect } from 'react'
import { restoreAccess, useAccess, useMay } from '@/components/api/access-store'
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
const TeamGate = onDemand(async () => (await import('./team/team-gate')).TeamGate)

/** A team server's pages for those who are not signed in. */
const OPEN_PAGES = ['/join', '/shared']

function Workspace({ children }: { children: ReactNode }) {
  const isTeam = useAccess((state) => state.isTeam)
  // When a session ends the page stays, with all that was typed into it.
  const admitted = useAccess(({ isTeam, caller, token, refused }) => Boolean(isTeam ? caller : token && !refused))
  const mayImport = useMay('member')
  const asking = useAccess((state) => state.asking !== undefined)
  const { ready, error, retry } = useWorkspace(admitted)

  useEffect(() => {
    restoreAccess()
    // A link pasted into an open tab changes only the fragment, and another tab may add a key.
    for (const name of ['hashchange', 'storage']) addEventListener(name, restoreAccess)
    return () => ['hashchange', 'storage'].forEach((name) => removeEventListener(name, restoreAccess))
  }, [])

  return (
    <div className="flex h-dvh flex-col">
      <Header ready={ready && admitted} />
      <UnstoredEdits />
      {isTeam && <TeamGate />}
      <main hidden={isTeam && !admitted} className="min-h-0 flex-1">
        {!admitted ? (
          isTeam === false && <TokenGate />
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
      {ready && admitted && mayImport && <DropZone />}
      {ready && admitted && <PricesHost />}
      {asking && <ConsentDialog />}
    </div>
  )
}

export function AppShell({ children }: { children: ReactNode }) {
  useEffect(() => ignoreRepeats(), [])
  return OPEN_PAGES.includes(usePathname()) ? children : <Workspace>{children}</Workspace>
}
