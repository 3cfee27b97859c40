import { memoize } from '../../base/memoize'
import { type AdviceCase, type Cause, causeKey, type Saving } from '../../trace/listing/advice-rollup'
import { isExample } from '../../trace/listing/listing'
import type { CallBill } from '../call-bill'
import type { Sighting } from './waste'

/** Gathers a run's sightings and savings by cause and by period. */
export function openCaseBook(periodOf: (billed: CallBill) => number) {
  const cases = new Map<string, { cause: Cause; tools: Set<string>; periods: Map<number, Saving> }>()

  const caseOf = memoize((cause: Cause) => {
    const key = causeKey(cause)
    const found = cases.get(key) ?? { cause, tools: new Set<string>(), periods: new Map<number, Saving>() }
    for (const tool of cause.tools ?? []) found.tools.add(tool)
    cases.set(key, found)
    return found
  }, new Map())

  function savingOf(cause: Cause, billed: CallBill): Saving {
    const { periods } = caseOf(cause)
    const at = periodOf(billed)
    const saving = periods.get(at) ?? [at, null, 0, 0, 0, 0]
    periods.set(at, saving)
    return saving
  }

  return {
    /** One object for all the causes of a case. */
    shared: (cause: Cause): Cause => caseOf(cause).cause,

    see({ cause, seq, billed }: Sighting, count = 1): void {
      const saving = savingOf(cause, billed)
      saving[1] = Math.min(seq, saving[1] ?? seq)
      saving[2] += count
    },

    save(cause: Cause, billed: CallBill, tokens: number, usd: number): void {
      const saving = savingOf(cause, billed)
      saving[3] += tokens
      saving[isExample(billed.entry.decision) ? 5 : 4] += usd
    },

    cases: (): AdviceCase[] =>
      [...cases.values()].map(({ cause, tools, periods }) => ({
        ...cause,
        ...(tools.size > 0 && { tools: [...tools] }),
        savings: [...periods.values()],
      })),
  }
}
