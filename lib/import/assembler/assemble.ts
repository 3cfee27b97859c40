import { groupBy } from '../../base/sum'
import { callsOf } from '../conversation'
import { chainsOf } from './chains'
import { callKey, isGuess } from './continuation'
import { runIdOfTrace, type Trace } from './trace'
import { buildRun, type ImportedRun } from '../build/build-run'
import type { Shared } from '../build/thread'
import { conversationOf } from './conversation-of'
import type { Conversation } from '../conversation'

/** The traces of one conversation, which become one run. */
export interface Assembly {
  /** The first is where it begins. */
  traces: Trace[]
  /** What it is stored under, so that traces which come later can find it. */
  links: string[]
  /** The links of conversations that it may be a part of. The `likely` ones matter only if no `sure` one is found. */
  seeks: Record<'sure' | 'likely', string[]>
}

export const traceLink = (id: string): string => `trace ${id}`

const sessionLink = ({ service, session }: Trace) => session && JSON.stringify(['session', service, session])

/** The chain that requested each tool call. A tool that is traced apart from its model call belongs there. */
function chainsByCall(chains: Trace[][]): Map<string, Trace[]> {
  const byCall = new Map<string, Trace[]>()
  for (const chain of chains)
    for (const step of chain.flatMap(({ steps }) => steps))
      for (const { id } of 'exchange' in step ? callsOf(step.exchange.reply) : [])
        for (const key of callKey(id)) byCall.set(key, chain)
  return byCall
}

/** Sorts traces into conversations: those of one session, and those that continue one another. They come in the order given. */
export function assemble(traces: readonly Trace[]): Assembly[] {
  const { chains, settled } = chainsOf(traces)
  const places = new Map<Trace | undefined, number>(traces.map((trace, place) => [trace, place]))
  const placeOf = (group: Trace[][]) => places.get(group[0]?.[0]) ?? 0
  const loneCall = ([trace]: Trace[]) => (trace?.first ? undefined : trace?.asks[0]?.key)
  const byCall = chains.some(loneCall) ? chainsByCall(chains) : undefined
  const conversations = groupBy(chains, (own) => {
    const chain = byCall?.get(loneCall(own) ?? '') ?? own
    return [...own, ...chain].map(sessionLink).find(Boolean) ?? chain
  })
  return [...conversations.values()]
    .toSorted((a, b) => placeOf(a) - placeOf(b))
    .map((group) => {
      const own = group.flat()
      const sessions = [...new Set(own.flatMap((trace) => sessionLink(trace) ?? []))]
      const asks = own.flatMap((trace) => (settled.start.has(trace) ? [] : trace.asks))
      const offers = own.flatMap((trace) => (settled.end.has(trace) ? [] : trace.offers))
      const offerLinks = (guessed: boolean) =>
        asks.flatMap(({ clue, key }) => (isGuess(clue) === guessed ? `offers ${key}` : []))
      return {
        traces: own,
        links: [
          ...own.map(({ id }) => traceLink(id)),
          ...sessions,
          // A retry comes after its failure, so no conversation waits for one.
          ...asks.flatMap(({ clue, key }) => (clue === 'retry' ? [] : `asks ${key}`)),
          ...offers.map((key) => `offers ${key}`),
        ],
        seeks: {
          sure: [...sessions, ...offerLinks(false)],
          likely: [...offerLinks(true), ...offers.map((key) => `asks ${key}`)],
        },
      }
    })
}

/**
 * The run of one conversation's traces. Undefined until one of them holds a model call or a tool call. It replaces the
 * runs that its traces were before they were joined.
 */
export async function runOfTraces(
  traces: readonly Trace[],
  shared: Shared,
  { id, notes = [], mayHaveTwin }: { id?: string } & Pick<Conversation, 'notes' | 'mayHaveTwin'> = {},
): Promise<ImportedRun | undefined> {
  const conversation = await conversationOf(traces)
  if (!conversation) return undefined
  conversation.notes = [...(conversation.notes ?? []), ...notes]
  const run = await buildRun({ ...conversation, mayHaveTwin }, shared)
  run.id = id ?? run.id
  run.formerIds = traces.map((trace) => runIdOfTrace(trace.id)).filter((former) => former !== run.id)
  return run
}
