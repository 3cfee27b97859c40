import { useEffect } from 'react'
import { create } from 'zustand'
import { currentAccess } from '@/components/api/access-store'
import { callWithAccess } from '@/components/api/call'
import { refetch, useApi } from '@/components/api/queries'
import type { ServerAction, ServerOutcome } from '@/lib/engine/setup/servers'
import type { TakenSecrets } from '@/lib/tools/config/add-servers'
import { scenarioReferences } from '@/lib/tools/config/secret-references'
import { idleStatus, type McpStatus } from '@/lib/tools/mcp/status'
import { currentScenario, useScenario, useScenarios } from './scenario-store'
import { refreshPreview } from './use-preview'

const POLL_MS = 1000

const useStatuses = create<{ statuses: McpStatus[] }>(() => ({ statuses: [] }))

export const useServerStatus = (name: string): McpStatus =>
  useStatuses(({ statuses }) => statuses.find((status) => status.name === name)) ?? idleStatus(name)

/** Differs whenever a connected server lists other tools than before. */
const listingOf = (statuses: McpStatus[]): string =>
  JSON.stringify(
    statuses.flatMap(({ name, state, tools, changes }) => (state === 'connected' ? [name, tools, changes] : [])),
  )

function showStatuses(statuses: McpStatus[]): void {
  const before = useStatuses.getState().statuses
  if (JSON.stringify(statuses) === JSON.stringify(before)) return
  useStatuses.setState({ statuses })
  // No refresh after a crash: a preview restarts the server, so one that keeps crashing would loop.
  const hasCrashed = statuses.some(({ state }, index) => state === 'failed' && before[index]?.state === 'connected')
  if (listingOf(statuses) !== listingOf(before) && !hasCrashed) refreshPreview()
}

/** Keeps the statuses current, and with them the catalog: a server may announce a new list at any time. */
export function useWatchedServers(logsOf: string | undefined): void {
  const { servers } = useScenario()
  const hasServers = Object.keys(servers).length > 0
  const input = hasServers ? { body: { servers, logsOf, access: currentAccess() } } : null
  // A failed poll is ignored. The person's next action reports it if Turnscope cannot be reached.
  const { data } = useApi('POST /api/servers', input, {
    refetchInterval: POLL_MS,
    refetchIntervalInBackground: true,
    structuralSharing: true,
  })
  useEffect(() => {
    if (data || !hasServers) showStatuses(data?.statuses ?? [])
  }, [data, hasServers])
}

export async function actOnServer(name: string, action: ServerAction): Promise<ServerOutcome> {
  const server = currentScenario().servers[name]
  if (!server) throw new Error(`The scenario has no server named ${name}.`)
  const outcome = await callWithAccess('POST /api/servers/actions', { body: { name, server, action } })
  void refetch('POST /api/servers')
  refreshPreview()
  return outcome
}

/** Secrets are shared by every scenario in this browser. */
export function takenSecrets(): TakenSecrets {
  const { entries, drafts } = useScenarios.getState()
  const scenarios = [...entries.map((entry) => entry.scenario), ...Object.values(drafts)]
  return { held: currentAccess().secrets, named: scenarios.flatMap(scenarioReferences) }
}
