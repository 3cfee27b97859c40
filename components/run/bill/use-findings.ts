import { useEffect } from 'react'
import type { Billed } from '@/components/state/run/bill-store'
import { useBillState, useRunView } from '@/components/state/run/run-view'
import { SLICE_POLICY } from '@/lib/cost/fat'
import { type Finding, isQuickToSlice } from '@/lib/cost/findings'
import { statusOf } from '@/lib/trace/run'
import { useUnderPolicy } from './use-under-policy'

/** Asks the server for the exact sizes of cut observations, so that a finding's saving matches what-if's. */
export function useFindings(billed: Billed): Finding[] {
  const { advise } = useRunView().bills
  const { run, bill } = billed
  const findings = useBillState((state) => state.findings) ?? []
  const isFat = findings.some(({ kind }) => kind === 'fat-observation')
  const wanted = isFat && statusOf(run) === 'stopped' && isQuickToSlice(bill)
  const { exact } = useUnderPolicy(billed, { policy: wanted ? SLICE_POLICY : undefined })
  useEffect(() => exact && advise(bill, exact), [bill, exact, advise])
  return findings
}
