import { groupBy, sumOf } from '../../../base/sum'
import type { PricedModel } from '../../../scenario/model'
import { listedName } from '../../../trace/listing/listing'
import type { Decision, Thread } from '../../../trace/run'
import { threadOf } from '../../agents'
import type { Bill } from '../../bill'
import type { CallBill } from '../../call-bill'
import { whatIf } from '../../what-if/what-if'
import { onlyLooks } from '../call-purpose'
import type { Sighting } from '../waste'

/** A whole run is light if it is this short, in model calls and in the output tokens of each. */
const MOST_CALLS = 6
const MOST_OUTPUT = 400
/** A smaller saving is not worth a weaker model. */
const LEAST_SHARE = 0.25

export type CheaperModel = (decision: Decision) => PricedModel | undefined

/** A cheaper model would have saved `share` of this thread's cost. */
export interface LightWork extends Sighting {
  share: number
}

function isLight(thread: Thread, own: CallBill[]): boolean {
  const calls = own.flatMap(({ entry }) => entry.decision.iteration.calls)
  if (calls.length === 0 || thread.turns.at(-1)?.stopped?.reason !== 'answered') return false
  if (thread.depth > 0) return calls.every(onlyLooks)
  const isShort = own.length <= MOST_CALLS && own.every(({ zones }) => zones.output.tokens <= MOST_OUTPUT)
  return isShort && calls.every(({ observed, thread: agent }) => observed?.outcome === 'ok' && !agent)
}

/** Sub-agents that only searched and read, and short runs in which nothing failed. Only whole threads, as a switch loses the cache. */
export function lightWorkIn(bill: Bill, cheaperModel: CheaperModel): Map<Thread, LightWork> {
  const found = new Map<Thread, LightWork>()
  for (const [thread, calls] of groupBy(bill.calls, threadOf)) {
    const [billed] = calls
    const { decision } = billed.entry
    const isOneModel = calls.every(({ entry }) => entry.decision.model.choice.id === decision.model.choice.id)
    const model = isOneModel && isLight(thread, calls) && cheaperModel(decision)
    if (!model) continue
    const paid = sumOf(calls, ({ costUsd }) => costUsd ?? 0)
    const share = 1 - (whatIf({ ...bill, calls }, { model }).costUsd ?? paid) / paid
    if (!(share >= LEAST_SHARE)) continue
    const tool = thread.depth > 0 ? listedName(thread.parent?.request.name ?? 'a sub-agent') : undefined
    const subject = listedName(decision.model.choice.id)
    found.set(thread, {
      cause: { kind: 'cheaper-model', tool, subject, detail: model.choice.id },
      seq: billed.seq,
      billed,
      share,
    })
  }
  return found
}
