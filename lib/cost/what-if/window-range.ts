import type { Bill } from '../bill'
import { cachedUsage, cacheRulesOf } from '../prices/cache'
import { addUsd, sumOf } from '../../base/sum'
import { atOnce, type Steps } from '../steps'
import { repriced, type WhatIf, whatIfInSteps, type WhatIfOptions, whatIfTotals } from './what-if'

/** The model's call to the window's tool, and its framing with that of the page that it gets. In tokens. */
const FETCH = { call: 20, framing: 10 }

/** What-if prices a window with no fetch, which is the least that it can cost. */
export interface WindowRange {
  /** With one search or page for each result that does not fit. */
  oneFetch: WhatIf
  /** With every page of them read. */
  allPages: WhatIf
}

/** Each fetch is a model call of its own, and its page stays in the context. It is counted with the call that follows. */
function* withFetches(bill: Bill, options: WhatIfOptions, most: number): Steps<WhatIf> {
  const fetched = new Map<number | undefined, { count: number; tokens: number }>()
  const sizes = (options.observations?.sizes ?? []).map((size) => {
    const count = Math.min(most, (size.pages ?? 1) - 1)
    const tokens = count * (size.tokens + FETCH.call + FETCH.framing)
    fetched.set(size.seq, { count, tokens })
    return { ...size, tokens: size.tokens + tokens }
  })
  const grown = yield* whatIfInSteps(bill, { ...options, observations: { ...options.observations, sizes } })
  const isCached = options.cache ? options.cache !== 'off' : bill.cachedTokens > 0

  const calls = bill.calls.map((call, index) => {
    const { decision, ended, usage } = call.entry
    const own = grown.calls[index] ?? call
    const before = decision.iteration.turn.iterations[decision.iteration.number - 2]?.calls ?? []
    const fetches = before.flatMap(({ observed }) => fetched.get(observed?.seq) ?? [])
    const count = sumOf(fetches, (each) => each.count)
    const growth = sumOf(fetches, (each) => each.tokens)
    if (count === 0 || own.tokens === 0 || ended.type !== 'model-replied') return own
    // The fetches' inputs grow evenly up to this call's, which also pays for writing the pages to a cache.
    const mean = Math.max(0, Math.round(own.tokens - usage.outputTokens - (growth * (count + 1)) / (2 * count)))
    const rules = isCached ? cacheRulesOf((options.model ?? decision.model).choice, '5m') : null
    const each = { ...cachedUsage(mean, mean, rules), outputTokens: FETCH.call }
    const usd = repriced(call, each, options.model)
    return {
      tokens: own.tokens + count * (mean + FETCH.call),
      cachedTokens: own.cachedTokens + count * (each.cacheReadTokens ?? 0),
      costUsd: addUsd(own.costUsd, usd && count * usd),
    }
  })
  return whatIfTotals(bill, calls, options.model)
}

/** Undefined unless a window leaves some result with more than one page. */
export const windowRange = (bill: Bill, options: WhatIfOptions) => atOnce(windowRangeInSteps(bill, options))

export function* windowRangeInSteps(bill: Bill, options: WhatIfOptions): Steps<WindowRange | undefined> {
  if (!options.observations?.sizes.some(({ pages = 1 }) => pages > 1)) return undefined
  return { oneFetch: yield* withFetches(bill, options, 1), allPages: yield* withFetches(bill, options, Infinity) }
}
