import { useQuery } from '@tanstack/react-query'
import { usePathname, useSearchParams } from 'next/navigation'
import { useEffect } from 'react'
import { useAccess, useCaller } from '@/components/api/access-store'
import { queryClient } from '@/components/api/queries'
import { admit, askWho, followOtherTabs, linkedProject, WHO } from '@/components/api/session'
import { inProject } from '@/components/state/run/address'
import { Button } from '@/components/ui/button'
import { Empty } from '@/components/ui/notice'
import { NoProject } from './no-project'
import { SessionEnded } from './session-ended'
import { SignIn } from './sign-in'

/** While the person waits to be let in, by an admin or by signing in in another tab. */
const WAITING_MS = 2000
/** Otherwise, for a change of role or of projects. */
const ADMITTED_MS = 60_000

/** Names the project in the address, so that a copied one opens in it. Next's router is not told, as nothing is to load. */
function ProjectInAddress(): null {
  usePathname()
  useSearchParams()
  // After every render, which those two bring about whenever the address changes.
  useEffect(() => {
    if (!linkedProject()) history.replaceState(history.state, '', inProject(location.pathname + location.search))
  })
  return null
}

/** Finds out who is signed in to a team server, and stands in for the page until they are in a project. */
export function TeamGate() {
  const caller = useCaller()
  const refused = useAccess((state) => state.refused)
  const {
    data: me,
    error,
    refetch,
  } = useQuery(
    {
      queryKey: [WHO],
      queryFn: async () => admit(await askWho()),
      refetchOnWindowFocus: true,
      refetchInterval: caller && !refused ? ADMITTED_MS : WAITING_MS,
    },
    queryClient,
  )
  useEffect(followOtherTabs, [])
  if (caller) return refused ? <SessionEnded provider={me?.provider} /> : <ProjectInAddress />
  return (
    <main className="min-h-0 flex-1 overflow-auto">
      {me?.person ? (
        <NoProject name={me.person.name} projects={me.projects} />
      ) : me ? (
        <SignIn provider={me.provider} />
      ) : (
        error && (
          <Empty title="Turnscope could not start">
            <p>{error.message}</p>
            <Button onClick={() => void refetch()}>Try again</Button>
          </Empty>
        )
      )}
    </main>
  )
}
