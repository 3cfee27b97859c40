import { queryOptions, useQuery } from '@tanstack/react-query'
import { useEffect } from 'react'
import { currentAccess, useAccess } from '@/components/api/access-store'
import { call } from '@/components/api/call'
import { queryClient, refetch, wait } from '@/components/api/queries'
import { usePricesVersion } from '@/components/state/prices/price-store'
import type { SetupPreview } from '@/lib/engine/setup/preview-setup'
import type { Scenario } from '@/lib/scenario/scenario'
import { currentScenario, editScenario, useScenario } from './scenario-store'

const QUIET_MS = 120

let asked: unknown[] = []

/** `preview` must be this very scenario's. Another's sources may say anything. */
async function dropAdoptedWording(scenario: Scenario, { catalog }: SetupPreview): Promise<void> {
  if (!Object.values(scenario.overrides).some((each) => each.description ?? each.parameterDescriptions)) return
  const overrides = (await import('@/lib/tools/adopted-wording')).withoutAdoptedWording(scenario.overrides, catalog)
  if (overrides && scenario === currentScenario()) editScenario({ overrides })
}

/** One query for every part of the page, so that a part which opens later starts from the last answer. */
const PREVIEW = queryOptions({
  queryKey: ['POST /api/preview'],
  async queryFn({ signal, client, queryKey }) {
    if (client.getQueryData(queryKey)) await wait(QUIET_MS)
    const scenario = currentScenario()
    const preview = await call('POST /api/preview', { body: { scenario, access: currentAccess() } }, signal)
    await dropAdoptedWording(scenario, preview)
    return preview
  },
  staleTime: Infinity,
  gcTime: Infinity,
  refetchInterval: ({ state }) => !state.error && state.data?.pending === true && QUIET_MS,
  refetchIntervalInBackground: true,
})

/** For when the catalog may have changed though the scenario has not. */
export const refreshPreview = (): void => void refetch('POST /api/preview')

/** The catalog as last previewed. */
export const currentCatalog = (): SetupPreview['catalog'] => queryClient.getQueryData(PREVIEW.queryKey)?.catalog ?? []

function askIfChanged(question: unknown[]): void {
  if (asked.some((part, index) => part !== question[index])) refreshPreview()
  asked = question
}

/** The catalog, allowlist and price that the current scenario comes to. The last answer stays while the next loads. */
export function usePreview(): { preview?: SetupPreview; problems: string[] } {
  const scenario = useScenario()
  const agreed = useAccess((state) => state.agreed)
  const secrets = useAccess((state) => state.secrets)
  const prices = usePricesVersion()
  const { data: preview, error } = useQuery(PREVIEW, queryClient)
  useEffect(() => askIfChanged([scenario, agreed, secrets, prices]), [scenario, agreed, secrets, prices])
  return { preview, problems: error ? [error.message] : (preview?.problems ?? []) }
}
