import { billOf } from '../../cost/bill'
import { isExample } from '../../trace/listing/listing'
import { mergeRows } from '../../base/merge-rows'
import { type WhatIf, whatIf, type WhatIfOptions, type WhatIfQuestion } from '../../cost/what-if/what-if'
import { windowRange } from '../../cost/what-if/window-range'
import { checkedPolicy } from '../../policies/pick'
import { isCopied } from '../../trace/copied'
import type { Run } from '../../trace/run'
import type { RunFilter } from '../../trace/listing/run-filter'
import type { WhatIfRow, WhatIfRuns } from '../answer-schemas'
import type { Engine } from '../engine'
import { loadRun, unlessGone } from '../runs/runs'
import { underPolicy } from './what-if-policy'
import { pause } from '../../base/pause'

/** A sample ends at whichever of these it reaches first. */
export const SAMPLE = { runs: 1000, events: 200_000 }
const MOST_LOSSES = 3

function rowsOf(run: Run, options: WhatIfOptions): WhatIfRow[] {
  const bill = billOf(run)
  const changed = whatIf(bill, options)
  const { oneFetch = changed, allPages = changed } = windowRange(bill, options) ?? {}
  const tokensIn = ({ calls }: WhatIf, index: number) => calls[index]?.tokens ?? 0
  const usdIn = ({ calls, costUsd }: WhatIf, index: number) => (costUsd === null ? 0 : (calls[index]?.costUsd ?? 0))
  const calls = bill.calls.map(({ entry, tokens, costUsd }, index): WhatIfRow => ({
    price: bill.costUsd === null ? 'none' : isExample(entry.decision) ? 'example' : 'real',
    runs: 0,
    tokens,
    usd: bill.costUsd === null ? 0 : (costUsd ?? 0),
    newTokens: tokensIn(changed, index),
    newUsd: usdIn(changed, index),
    oneFetchTokens: tokensIn(oneFetch, index),
    oneFetchUsd: usdIn(oneFetch, index),
    allPagesTokens: tokensIn(allPages, index),
    allPagesUsd: usdIn(allPages, index),
    newUnpriced: 0,
  }))
  const own = calls.filter((_, index) => !isCopied(run, bill.calls[index]?.entry.ended))
  return mergeRows(own, ['price']).map((row) => ({ ...row, runs: 1, newUnpriced: Number(changed.costUsd === null) }))
}

/** Reprices the matching runs one at a time: all of them, or a sample where there are many. */
export async function whatIfRuns(
  engine: Engine,
  { filter, options, all = false }: { filter: RunFilter; options: WhatIfQuestion; all?: boolean },
  signal?: AbortSignal,
): Promise<WhatIfRuns> {
  const { policy, tool, ...others } = options
  if (policy !== undefined) checkedPolicy(policy)
  const ids = await engine.store.ids(filter, { sample: all ? undefined : SAMPLE.runs })
  const matching = all ? ids.length : await engine.store.count(filter)
  const answer: WhatIfRuns = { matching, counted: 0, rows: [], lossy: 0, losses: [] }
  let events = 0
  for (const id of ids) {
    await pause()
    if (signal?.aborted || (!all && events > SAMPLE.events)) break
    const run = await loadRun(engine, id).catch(unlessGone)
    if (run) {
      events += run.events.length
      answer.counted++
      const { observations, losses: [loss] = [] } = policy === undefined ? {} : underPolicy(run, { policy, tool })
      if (loss && ++answer.lossy <= MOST_LOSSES) answer.losses.push({ ...loss, id })
      answer.rows = mergeRows([...answer.rows, ...rowsOf(run, { ...others, observations })], ['price'])
    } else answer.matching--
  }
  return answer
}
