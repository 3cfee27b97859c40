import { useQuery } from '@tanstack/react-query'
import { useDeferredValue, useEffect } from 'react'
import { useAccess } from '@/components/api/access-store'
import { keepConsents } from '@/components/api/consents'
import { queryClient, useApi, useRefetching } from '@/components/api/queries'
import { useSync } from '@/components/api/sync'
import { setEntries, useScenarios } from '@/components/state/scenario/scenario-store'
import type { ScenarioEntry } from '@/lib/engine/setup/scenarios'

/** Where version 0.1 kept a person's work. */
const IN_BROWSER = ['drafts', 'cases', 'experiment', 'lessons', 'progress', 'agreed'].map((name) => `turnscope.${name}`)

async function carryOverAny(entries: ScenarioEntry[]): Promise<true> {
  // That work belongs to a lone user's own data folder.
  if (useAccess.getState().isTeam) return true
  if (IN_BROWSER.some((name) => name in localStorage || name in sessionStorage))
    await (await import('./migrate-browser-data')).migrateBrowserData(entries)
  return true
}

/** Loads what the person has made, and keeps it current. No page is shown before it is `ready`. */
export function useWorkspace(enabled: boolean): { ready: boolean; error?: string; retry: () => void } {
  useRefetching()
  useEffect(keepConsents, [])
  const documents = useSync(enabled)
  const scenarios = useApi('GET /api/scenarios', {}, { enabled, refetchOnWindowFocus: true, structuralSharing: true })
  const entries = scenarios.data?.scenarios
  const carried = useQuery(
    {
      queryKey: ['carry-over'],
      queryFn: () => carryOverAny(entries ?? []),
      enabled: entries !== undefined && documents.data !== undefined,
      staleTime: Infinity,
    },
    queryClient,
  )
  useEffect(() => void (entries && carried.data && setEntries(entries)), [entries, carried.data])
  return {
    // Deferred, so that a page's first render and its first layout are not one long task.
    ready: useDeferredValue(useScenarios((state) => state.entries.length > 0)),
    error: documents.error?.message ?? scenarios.error ?? carried.error?.message,
    retry: () => void queryClient.invalidateQueries(),
  }
}
