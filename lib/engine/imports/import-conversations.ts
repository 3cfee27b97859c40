import type { Trace } from '../../import/assembler/trace'
import type { ImportedRun } from '../../import/build/build-run'
import { newShared } from '../../import/build/thread'
import { admit } from '../conversations/admit'
import { markBuilt, runOfConversation } from '../conversations/build'
import type { Loaded } from '../conversations/load'
import { admitHeldSpans, newLeftoverFinder } from '../conversations/version-1'
import { plural } from '../../base/format'
import type { RequestContext } from '../engine'

const TRACES_PER_WRITE = 500

interface Sink {
  onRun(run: ImportedRun): Promise<void>
  onNote(note: string): void
  /** Resolves once the runs that were given to `onRun` are stored. */
  flush(): Promise<void>
}

/** Joins the conversations of one request log, or file of spans, to those that are stored, and builds their runs. */
export async function newConversationImport(context: RequestContext, source: string, sink: Sink) {
  const { store } = context
  await admitHeldSpans(context)
  const version1 = await newLeftoverFinder(store)
  const shared = newShared(source, context.redactor.keys())
  const waiting: Trace[] = []
  const built: Pick<Loaded, 'id' | 'version'>[] = []
  let outgrown = 0

  async function admitWaiting(): Promise<void> {
    const { conversations, refused } = await admit(context, waiting.splice(0), source)
    for (const { why } of refused.values()) sink.onNote(`Left out a part of a trace: ${why}`)
    for (const { conversation } of conversations) {
      // Also one that has not changed, since a price may have.
      const run = await runOfConversation(conversation, shared)
      if (run) version1.note(run.events)
      if (run) await sink.onRun(run)
      built.push({ id: conversation.id, version: conversation.version })
    }
  }

  return {
    async add(traces: Trace[]): Promise<void> {
      for (const trace of traces)
        if (version1.hasMoreOf(trace)) outgrown++
        else waiting.push(trace)
      if (waiting.length >= TRACES_PER_WRITE) await admitWaiting()
    },
    async finish(): Promise<void> {
      await admitWaiting()
      await sink.flush()
      await markBuilt(context, built)
      const leftovers = await version1.leftovers()
      if (leftovers.length > 0) await store.deleteRuns(leftovers)
      if (outgrown > 0) sink.onNote(`A longer form of ${plural(outgrown, 'trace')} is stored already, and was kept.`)
    },
  }
}
