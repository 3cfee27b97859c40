import { deferralOf } from '../scenario/deferral'
import type { Scenario } from '../scenario/scenario'

export interface DeferFlags {
  defer?: boolean
  keep?: string[]
}

/** The key `defer` with `--defer` and `--keep` laid over it. Empty with neither flag. */
export function deferFrom({ defer, keep }: DeferFlags, given: Pick<Scenario, 'defer'> = {}): Pick<Scenario, 'defer'> {
  if (!keep) return defer ? { defer: given.defer || true } : {}
  const before = deferralOf(given)
  return { defer: { ...before, keep: [...new Set([...(before?.keep ?? []), ...keep])] } }
}
