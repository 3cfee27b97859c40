import { useMemo } from 'react'
import { useServed } from '@/components/api/access-store'
import { useApi } from '@/components/api/queries'
import type { Billed } from '@/components/state/run/bill-store'
import { useRunState } from '@/components/state/run/run-view'
import { resizedBy } from '@/lib/cost/what-if/resized'
import type { WhatIfQuestion } from '@/lib/cost/what-if/what-if'
import { parsePolicy } from '@/lib/policies/policy'

const QUIET_MS = 150

/**
 * Observation sizes under a policy. Exact sizes come from the server, which has the whole results and the tokenizer.
 * Until it answers, and offline, each size is capped at the policy's limit, so that a slider responds at once.
 */
export function useUnderPolicy(billed: Billed, { policy, tool }: WhatIfQuestion) {
  const id = useRunState((state) => state.id)
  const served = useServed()
  const input = id && policy && served ? { params: { id }, body: { policy, tool } } : null
  const options = { dependsOn: [billed.bill.calls.length], debounceMs: QUIET_MS }
  const { data, error } = useApi('POST /api/runs/{id}/what-if', input, options)
  const observations = useMemo(
    () => data?.observations ?? (policy ? resizedBy(billed.run.calls.values(), parsePolicy(policy), tool) : undefined),
    [data, billed, policy, tool],
  )
  const losses = data?.losses.filter(({ seq }) => billed.calls.has(seq)) ?? []
  return { observations, exact: data?.observations, losses, error, served, busy: input !== null && !data && !error }
}
