import { buildRun, type ImportedRun } from '../build/build-run'
import type { Shared } from '../build/thread'
import { conversationOf } from './conversation-of'
import { runIdOfTrace, type Trace } from './trace'

/**
 * The run of one conversation's traces. Undefined until one of them holds a model call or a tool call. It replaces the
 * runs that its traces were before they were joined.
 */
export async function runOfTraces(
  traces: readonly Trace[],
  shared: Shared,
  { id, notes = [] }: { id?: string; notes?: string[] } = {},
): Promise<ImportedRun | undefined> {
  const conversation = await conversationOf(traces)
  if (!conversation) return undefined
  conversation.notes = [...(conversation.notes ?? []), ...notes]
  const run = await buildRun(conversation, shared)
  run.id = id ?? run.id
  run.formerIds = traces.map((trace) => runIdOfTrace(trace.id)).filter((former) => former !== run.id)
  return run
}
