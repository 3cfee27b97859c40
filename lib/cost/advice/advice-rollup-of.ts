import type { AdviceRollup, Saving } from '../../trace/listing/advice-rollup'
import { listedName } from '../../trace/listing/listing'
import type { Run } from '../../trace/run'
import type { Bill } from '../bill'
import type { Steps } from '../steps'
import { casesInSteps } from './cases-of'
import { cheaperModel } from './cheaper-model'

/** Rounded down, so that savings still never exceed the cost. */
const short = (usd: number) => Math.floor(usd * 1e9) / 1e9

/** `periods` has the start of each model call's period of spend, by the call's sequence number. */
export function* adviceRollupOf(run: Run, bill: Bill, periods: ReadonlyMap<number, number>): Steps<AdviceRollup> {
  const cases = yield* casesInSteps(bill, { periodOf: ({ seq }) => periods.get(seq) ?? 0, cheaperModel })
  return {
    source: run.source,
    called: bill.tools.filter(({ calls }) => calls > 0).map(({ name }) => listedName(name)),
    cases: cases.map((found) => ({
      ...found,
      savings: found.savings.map(([at, step, count, tokens, usd, example]): Saving => [
        at,
        step,
        count,
        Math.round(tokens),
        short(usd),
        short(example),
      ]),
    })),
  }
}
