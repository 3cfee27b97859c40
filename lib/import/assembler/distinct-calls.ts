import { openingOf } from '../build/fingerprints'
import { contentKeyOf } from './history'
import { isRandomId } from '../identity'
import type { SpanStep } from '../spans/steps'
import type { Trace } from './trace'

function callKeyOf(step: SpanStep): string | undefined {
  if (!('exchange' in step)) return undefined
  const { reply, context = [] } = step.exchange
  if (!isRandomId(reply.id) || reply.hasSharedId) return undefined
  return JSON.stringify([reply.id, openingOf(reply.parts), context.slice(-1).map(contentKeyOf)])
}

/** Where several traces record one model call, as a request log and spans may, it stays only in the fullest of them. */
export function withDistinctCalls(traces: readonly Trace[]): Trace[] {
  const holders = new Map<string | undefined, Trace>()
  for (const trace of traces.toSorted((a, b) => a.steps.length - b.steps.length))
    for (const key of trace.steps.map(callKeyOf)) if (key) holders.set(key, trace)
  return traces.flatMap((trace) => {
    const isOwn = trace.steps.map((step) => (holders.get(callKeyOf(step)) ?? trace) === trace)
    if (isOwn.every(Boolean)) return trace
    const own = (_: unknown, index: number) => isOwn[index]
    const steps = trace.steps.filter(own)
    return steps.some((step) => 'exchange' in step) ? { ...trace, steps, owners: trace.owners.filter(own) } : []
  })
}
