import { useEffect } from 'react'
import { create } from 'zustand'
import { currentAccess, useAccess } from '@/components/api/access-store'
import { api } from '@/components/api/client'
import type { SetupPreview } from '@/lib/server/preview-setup'
import { messageOf } from '@/lib/text/input-error'
import type { Scenario } from '@/lib/trace/setup/scenario'
import { useScenario } from './scenario-store'

const QUIET_MS = 120

const useLatest = create<{ preview?: SetupPreview; error?: string }>(() => ({}))
let asked: unknown[] = []
let timer: ReturnType<typeof setTimeout> | undefined

function ask(scenario: Scenario, ...others: unknown[]): void {
  const question = [scenario, ...others]
  if (question.every((part, index) => part === asked[index])) return
  const delay = asked.length === 0 ? 0 : QUIET_MS
  asked = question
  clearTimeout(timer)
  timer = setTimeout(() => {
    api<SetupPreview>('preview', { body: { scenario, access: currentAccess() } }).then(
      (preview) => asked === question && useLatest.setState({ preview, error: undefined }),
      (error: unknown) => asked === question && useLatest.setState({ error: messageOf(error) }),
    )
  }, delay)
}

/** The catalog, allowlist and price that the current scenario comes to. The last answer stays while the next loads. */
export function usePreview(): { preview?: SetupPreview; problems: string[] } {
  const scenario = useScenario()
  const agreed = useAccess((state) => state.agreed)
  const secrets = useAccess((state) => state.secrets)
  useEffect(() => ask(scenario, agreed, secrets), [scenario, agreed, secrets])
  const { preview, error } = useLatest()
  return { preview, problems: error ? [error] : (preview?.problems ?? []) }
}
