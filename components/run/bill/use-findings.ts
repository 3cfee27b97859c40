import { useEffect } from 'react'
import type { Billed } from '@/components/state/run/bill-store'
import { useRunView } from '@/components/state/run/run-view'
import { SLICE_POLICY } from '@/lib/cost/fat'
import { isQuickToSlice } from '@/lib/cost/findings'
import { statusOf } from '@/lib/trace/run'
import { useUnderPolicy } from './use-under-policy'

/** Asks the server for the exact sizes of cut observations, so that a finding's saving matches what-if's. */
export function useFindings(billed: Billed): Billed['findings'] {
  const { learnSlices } = useRunView().bills
  const { run, bill, findings } = billed
  const isFat = findings.some(({ kind }) => kind === 'fat-observation')
  const wanted = isFat && statusOf(run) === 'stopped' && isQuickToSlice(bill)
  const { exact } = useUnderPolicy(billed, { policy: wanted ? SLICE_POLICY : undefined })
  useEffect(() => exact && learnSlices(bill, exact), [bill, exact, learnSlices])
  return findings
}
