import { useMemo } from 'react'
import { useServed } from '@/components/api/access-store'
import { api } from '@/components/api/client'
import type { Billed } from '@/components/state/run/bill-store'
import { useRunState } from '@/components/state/run/run-view'
import { useLoaded } from '@/components/ui/use-loaded'
import { resizedBy } from '@/lib/cost/what-if/resized'
import type { WhatIfQuestion } from '@/lib/cost/what-if/what-if'
import type { UnderPolicy } from '@/lib/engine/what-if/what-if-policy'
import { parsePolicy } from '@/lib/policies/policy'

const QUIET_MS = 150

/**
 * Observation sizes under a policy. Exact sizes come from the server, which has the whole results and the tokenizer.
 * Until it answers, and offline, each size is capped at the policy's limit, so that a slider responds at once.
 */
export function useUnderPolicy(billed: Billed, { policy, tool }: WhatIfQuestion) {
  const id = useRunState((state) => state.id)
  const served = useServed()
  const key = policy && served ? JSON.stringify([id, policy, tool, billed.bill.calls.length]) : null
  const { data, error } = useLoaded(
    key,
    () => api<UnderPolicy>(`runs/${id}/what-if`, { body: { policy, tool } }),
    QUIET_MS,
  )
  const observations = useMemo(
    () => data?.observations ?? (policy ? resizedBy(billed.run.calls.values(), parsePolicy(policy), tool) : undefined),
    [data, billed, policy, tool],
  )
  const losses = data?.losses.filter(({ seq }) => billed.calls.has(seq)) ?? []
  return { observations, exact: data?.observations, losses, error, served, busy: key !== null && !data && !error }
}
