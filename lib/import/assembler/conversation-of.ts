import { groupBy } from '../../base/sum'
import { plural } from '../../base/format'
import { textOf } from '../../base/content'
import { callsOf, type Conversation, type Entry, type Reply, type TraceCall } from '../conversation'
import { addRequest, addToHistory, type History } from './history'
import { canonical, written } from '../json'
import { withoutRepeatedLogs } from '../logs/join-logs'
import { callOf } from '../messages/messages'
import { pause } from '../../base/pause'
import type { SpanStep } from '../spans/steps'
import type { SpanNode } from '../spans/tree'
import { chainsOf } from './chains'
import { withDistinctCalls } from './distinct-calls'
import type { Exchange } from './span-record'
import type { Trace } from './trace'
import { labelsFrom } from '../../trace/labels/labels'

interface Thread extends History {
  reply?: Reply
  /** The latest reply's calls that no tool span has claimed, by id and by name. */
  unclaimed?: Map<string, TraceCall[]>
}

/** How many calls of one name are compared. */
const NEARBY = 50

/** The call that a tool span ran. One that no reply shows is added, to the reply if that may have asked for it. */
function claimCall(thread: Thread, { ran }: Extract<SpanStep, { ran: unknown }>): TraceCall {
  const waiting = (key: string) => {
    const calls = thread.unclaimed?.get(key) ?? []
    while (calls.at(-1)?.ran) calls.pop()
    return calls.slice(-NEARBY).filter((call) => !call.ran)
  }
  const named = waiting(`name ${ran.name}`)
  const args = named.length > 1 ? canonical(written(ran.args)) : ''
  const known =
    (ran.id ? waiting(`id ${ran.id}`).at(-1) : undefined) ??
    named.findLast((call) => args && canonical(call.rawArgs) === args) ??
    named.at(-1)
  if (known) return Object.assign(known, { ran })

  const call: TraceCall = {
    ...callOf(ran.id, ran.name, ran.args),
    ran,
    ...(ran.args === undefined && { damage: 'unrecorded' }),
  }
  const { reply } = thread
  if (reply?.unrecorded === 'content') reply.parts.push(call)
  else if (reply && reply.error === undefined && reply.parts.length < NEARBY && textOf(reply.parts).includes(ran.name))
    reply.parts.push(Object.assign(call, { inText: true }))
  else thread.entries.push({ role: 'model', unrecorded: 'call', agent: thread.agent, at: ran.startedAt, parts: [call] })
  return call
}

function addExchange(thread: Thread, exchange: Exchange): void {
  const { setup, context, continues, partial, reply, before = [], after = [] } = exchange
  addRequest(thread, { messages: context, continues, partial, ...setup }, reply.startedAt)
  for (const message of before) addToHistory(thread, message)
  thread.reply = addToHistory(thread, reply)
  for (const message of after) addToHistory(thread, message)
  const asked = callsOf(thread.reply).toReversed()
  thread.unclaimed = new Map([
    ...groupBy(asked, ({ id }) => `id ${id}`),
    ...groupBy(asked, ({ name }) => `name ${name}`),
  ])
}

/** Adds a trace's steps to `main`, and those of its sub-agents to threads of their own. Gives the threads. */
async function addTrace(main: Thread, { steps, owners }: Trace): Promise<Thread[]> {
  const threads = new Map<SpanNode | undefined, Thread>([[undefined, main]])
  const calls = new Map<SpanNode | undefined, TraceCall>()
  for (const [index, step] of steps.entries()) {
    await pause()
    const owner = owners[index]
    const thread = threads.get(owner) ?? { entries: main.entries, context: [], agent: { call: calls.get(owner) } }
    threads.set(owner, thread)
    if ('exchange' in step) addExchange(thread, step.exchange)
    else {
      calls.set(step.node, claimCall(thread, step))
      // Some frameworks keep a model's span open while its tools run.
      const { reply } = thread
      if (reply?.at && step.ran.startedAt && (step.ran.at ?? Infinity) <= reply.at) reply.at = step.ran.startedAt
    }
  }
  return [...threads.values()]
}

/** The traces of all chains by time, each chain in its own order. */
function interleaved(chains: Trace[][]) {
  const placed = chains.flatMap((chain) => {
    let time = 0
    return chain.map((trace) => ({ trace, chain, time: (time = Math.max(time, trace.start ?? 0)) }))
  })
  return placed.toSorted((a, b) => a.time - b.time)
}

function labelsOf(traces: readonly Trace[]) {
  const labelled = traces.flatMap(({ records }) => [...records.values()].filter(({ labels }) => labels))
  const earliestFirst = labelled.toSorted(
    (a, b) => (a.start ?? 0) - (b.start ?? 0) || Number(a.id > b.id) - Number(a.id < b.id),
  )
  return labelsFrom(earliestFirst.flatMap(({ labels = {} }) => Object.entries(labels)))
}

function notesOf(traces: readonly Trace[], missing: number): string[] {
  const steps = traces.flatMap((trace) => trace.steps)
  const bare = steps.filter((step) =>
    'exchange' in step ? step.exchange.reply.unrecorded : !step.ran.content && !step.ran.failed,
  )
  const isBare = bare.some((step) => 'exchange' in step) || bare.length === steps.length
  const settings = isBare ? bare.flatMap(({ node }) => node.record.capture ?? []) : []
  const notes = [
    ...traces.flatMap(({ records }) => [...records.values()].flatMap((record) => record.notes ?? [])),
    ...settings.map((setting) => `Some spans hold no prompts, replies or results. To record them, ${setting}.`),
  ]
  if (!steps.some((step) => 'exchange' in step))
    notes.push('The trace holds no model calls. To record them, instrument the model’s client library too.')
  if (missing > 0)
    notes.push(
      `Not billed: ${plural(missing, 'reply', 'replies')} that later requests repeat, but whose own model call is not in the trace. The sender may have dropped it, or the agent wrote it.`,
    )
  return [...new Set(notes)]
}

/**
 * The traces of one conversation, in any order. Undefined if they hold no model call and no tool call. In a session, a
 * chain that begins while the main one is still going on, such as a request for a title, is a sub-agent.
 */
export async function conversationOf(traces: readonly Trace[]): Promise<Conversation | undefined> {
  const { chains } = chainsOf(withDistinctCalls(withoutRepeatedLogs(traces)).filter(({ steps }) => steps.length > 0))
  const first = chains[0]?.[0]
  if (!first) return undefined
  const entries: Entry[] = []
  const main: Thread = { entries, context: [] }
  const threadOfChain = new Map<Trace[], Thread>()
  const threads = new Set<Thread>()
  let mainEnd: Trace | undefined

  for (const { trace, chain } of interleaved(chains)) {
    const thread = threadOfChain.get(chain) ?? (mainEnd && trace.first ? { entries, context: [], agent: {} } : main)
    threadOfChain.set(chain, thread)
    if (thread === main && trace.first) mainEnd = trace === chain.at(-1) ? undefined : chain.at(-1)
    for (const each of await addTrace(thread, trace)) threads.add(each)
  }
  const missing = [...threads].reduce((sum, thread) => sum + (thread.missingCalls ?? 0), 0)
  return {
    key: `trace ${first.id}`,
    assembled: true,
    service: traces.find(({ service }) => service)?.service,
    labels: labelsOf(traces),
    entries,
    notes: notesOf(traces, missing),
  }
}
