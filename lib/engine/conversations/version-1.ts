import { preview } from '../../base/format'
import { traceLink } from '../../import/assembler/assemble'
import { newExchangeMaker, newRedactor, type SpanRecord } from '../../import/assembler/span-record'
import { runIdOfTrace, type Trace } from '../../import/assembler/trace'
import { openingOf } from '../../import/build/fingerprints'
import { digestOf, isRandomId } from '../../import/identity'
import { stringOf } from '../../import/json'
import { recordOf } from '../../import/spans/record-of'
import type { Span } from '../../import/spans/span'
import type { Store } from '../../store/store'
import { textOf } from '../../base/content'
import type { RunEvent } from '../../trace/events'
import { contentOf } from '../../trace/content-of'
import { groupBy } from '../../base/sum'
import { admit } from './admit'
import type { RequestContext } from '../engine'

// Version 1 of the database had no assembler. These bring what it stored from spans and request logs under it.

/** Moves the spans that it was holding to their conversations. */
export async function admitHeldSpans(context: RequestContext): Promise<void> {
  const { store, redactor } = context
  for (const id of await store.version1.heldTraces()) {
    const exchangeOf = newExchangeMaker()
    const redacted = newRedactor({ keys: redactor.keys(), shapes: true })
    const records: SpanRecord[] = []
    let page = await store.version1.heldSpans(id, '')
    for (; page.length > 0; page = await store.version1.heldSpans(id, page.at(-1)?.key ?? ''))
      for (const span of page.map(({ body }): Span => JSON.parse(body)))
        records.push(redacted(recordOf(span, exchangeOf)))
    if (records[0]) await admit(context, [{ id: records[0].traceId, records }], 'otlp')
    await store.version1.removeTrace(id)
  }
}

/** The traces whose runs it stored without the spans. A run that was built from a few more would replace the whole. */
export async function storedWithoutSpans(store: Store, traceIds: string[]): Promise<Set<string>> {
  const runs = new Set(await store.conversations.runsWithout(traceIds.map(runIdOfTrace)))
  const closed = new Set<string>()
  // A trace that has just joined another conversation keeps its old run until that one is built.
  for (const id of runs.size > 0 ? traceIds : [])
    if (runs.has(runIdOfTrace(id)) && (await store.linked([traceLink(id)])).length === 0) closed.add(id)
  return closed
}

/** For each model call, the marks that it can be known by, the surest first. Version 1 did not read a streamed reply. */
function marksOfCalls(events: readonly RunEvent[]): string[][] {
  let last = ''
  return events.flatMap((event) => {
    if (contentOf(event).length > 0) last = digestOf(textOf(contentOf(event)))
    if (event.type !== 'model-replied') return []
    const id = stringOf(event.raw.id)
    const input = event.usage?.inputTokens
    const opening = openingOf(event.parts)
    const marks = [isRandomId(id) && [id], opening && input && [id, input, opening], opening && [last, opening], [last]]
    return [marks.flatMap((mark) => (mark ? JSON.stringify(mark) : []))]
  })
}

/**
 * Finds the runs that it made of a file which is being imported again. Its runs of a request log were split and named in
 * another way, so each is known by its title, and goes only if the new runs hold all of its model calls.
 */
export async function newLeftoverFinder(store: Store) {
  const runs = await store.version1.importedRuns()
  const byId = new Map(runs.map((run) => [run.id, run]))
  const byTitle = groupBy(runs, ({ title }) => title)
  const candidates = new Set<string>()
  const marks = new Set<string>()
  return {
    /** Whether its run of a trace has more model calls than the file's spans do. */
    hasMoreOf: ({ id, steps }: Trace): boolean =>
      (byId.get(runIdOfTrace(id))?.modelCalls ?? 0) > steps.filter((step) => 'exchange' in step).length,
    note(events: readonly RunEvent[]): void {
      if (runs.length === 0) return
      for (const mark of marksOfCalls(events).flat()) marks.add(mark)
      const source = events[0]?.type === 'run-started' && events[0].source
      for (const event of events)
        if (event.type === 'turn-started' || event.type === 'context-added')
          for (const run of byTitle.get(preview(textOf(event.content), 120)) ?? [])
            if (isLogFormat(run.source) && isLogFormat(source)) candidates.add(run.id)
    },
    async leftovers(): Promise<string[]> {
      const found: string[] = []
      for (const id of candidates) {
        const own = (await store.head(id))?.digest === null ? marksOfCalls(await store.events(id)) : []
        if (own.length > 0 && own.every(([surest = '']) => marks.has(surest))) found.push(id)
      }
      return found
    },
  }
}

const isLogFormat = (source: string | false) => /^(openai-|anthropic$|gemini$)/.test(source || '')
