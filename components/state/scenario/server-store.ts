import { useEffect } from 'react'
import { create } from 'zustand'
import { currentAccess } from '@/components/api/access-store'
import { api, apiWithAccess } from '@/components/api/client'
import type { ServerAction, ServerOutcome } from '@/lib/engine/setup/servers'
import type { TakenSecrets } from '@/lib/tools/config/add-servers'
import { scenarioReferences } from '@/lib/tools/config/secret-references'
import { idleStatus, type McpStatus } from '@/lib/tools/mcp/status'
import { currentScenario, useScenario, useScenarios } from './scenario-store'
import { refreshPreview } from './use-preview'

const POLL_MS = 1000

const useStatuses = create<{ statuses: McpStatus[] }>(() => ({ statuses: [] }))
let lookNow = () => {}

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

async function watch(question: object, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    const woken = new Promise<void>((resolve) => (lookNow = resolve))
    const body = { ...question, access: currentAccess() }
    // A failed poll is ignored. The person's next action reports it if Turnscope cannot be reached.
    const answer = await api<{ statuses: McpStatus[] }>('servers', { body, signal }).catch(() => undefined)
    if (answer && !signal.aborted) showStatuses(answer.statuses)
    await Promise.race([woken, new Promise((resolve) => setTimeout(resolve, POLL_MS))])
  }
}

/** Keeps the statuses current, and with them the catalog: a server may announce a new list at any time. */
export function useWatchedServers(logsOf: string | undefined): void {
  const { servers } = useScenario()
  useEffect(() => {
    if (Object.keys(servers).length === 0) return showStatuses([])
    const controller = new AbortController()
    void watch({ servers, logsOf }, controller.signal)
    return () => controller.abort()
  }, [servers, logsOf])
}

export async function actOnServer(name: string, action: ServerAction): Promise<ServerOutcome> {
  const server = currentScenario().servers[name]
  const outcome = await apiWithAccess<ServerOutcome>('servers/actions', { name, server, action })
  lookNow()
  refreshPreview()
  return outcome
}

/** Secrets are shared by every scenario in this browser. */
export function takenSecrets(): TakenSecrets {
  const { entries, drafts } = useScenarios.getState()
  const scenarios = [...entries.map((entry) => entry.scenario), ...Object.values(drafts)]
  return { held: currentAccess().secrets, named: scenarios.flatMap(scenarioReferences) }
}
