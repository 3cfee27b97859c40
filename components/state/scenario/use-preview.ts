import { useEffect } from 'react'
import { create } from 'zustand'
import { currentAccess, useAccess } from '@/components/api/access-store'
import { api } from '@/components/api/client'
import { usePricesVersion } from '@/components/state/prices/price-store'
import { messageOf } from '@/lib/base/input-error'
import type { SetupPreview } from '@/lib/engine/setup/preview-setup'
import type { Scenario } from '@/lib/scenario/scenario'
import { useScenario } from './scenario-store'

const QUIET_MS = 120

const useLatest = create<{ preview?: SetupPreview; error?: string; round: number }>(() => ({ round: 0 }))
let asked: unknown[] = []
let timer: ReturnType<typeof setTimeout> | undefined

/** For when the catalog may have changed though the scenario has not. */
export const refreshPreview = (): void => useLatest.setState(({ round }) => ({ round: round + 1 }))

/** The catalog as last previewed. */
export const currentCatalog = (): SetupPreview['catalog'] => useLatest.getState().preview?.catalog ?? []

function ask(scenario: Scenario, ...others: unknown[]): void {
  const question = [scenario, ...others]
  if (question.every((part, index) => part === asked[index])) return
  const delay = asked.length === 0 ? 0 : QUIET_MS
  asked = question
  clearTimeout(timer)
  timer = setTimeout(() => {
    api<SetupPreview>('preview', { body: { scenario, access: currentAccess() } }).then(
      (preview) => {
        if (asked !== question) return
        useLatest.setState({ preview, error: undefined })
        if (preview.pending) refreshPreview()
      },
      (error: unknown) => asked === question && useLatest.setState({ error: messageOf(error) }),
    )
  }, delay)
}

/** The catalog, allowlist and price that the current scenario comes to. The last answer stays while the next loads. */
export function usePreview(): { preview?: SetupPreview; problems: string[] } {
  const scenario = useScenario()
  const agreed = useAccess((state) => state.agreed)
  const secrets = useAccess((state) => state.secrets)
  const prices = usePricesVersion()
  const { preview, error, round } = useLatest()
  useEffect(() => ask(scenario, agreed, secrets, prices, round), [scenario, agreed, secrets, prices, round])
  return { preview, problems: error ? [error] : (preview?.problems ?? []) }
}
