import type { Content, JsonObject } from '../base/content'
import type { EventOf, Imported, RunEvent } from './events'
import { type CallPart, NO_USAGE, type ReplyPart, type Usage } from './reply'
import type { PricedModel } from '../scenario/model'
import type { Setup } from '../scenario/setup'
import type { CountedTool } from '../scenario/tool'
import type { Annotations } from './labels/labels-schema'

/** A run's events, folded. It only grows, and is changed in place by `applyEvent`. */
export interface Run {
  events: RunEvent[]
  source: string
  imported?: Imported
  /** No event holds these: they come from the store or the run's file. */
  annotations?: Annotations
  main: Thread
  /** Sub-agents whose starting call is not in the trace, by the name that their events give as `thread`. */
  detached: Map<string, Thread>
  /** Every thread's, in the order they were asked for. */
  calls: Map<string, Call>
  /** Every attempt at a model on every thread, in order. */
  decisions: Decision[]
  /** The built-in tools' state. */
  world: JsonObject
  /** Tool → how many attempts at it have started. Faults follow from it. */
  attemptsByTool: Map<string, number>
  /** The tools that a person allowed for the rest of the run. */
  granted: Set<string>
  fork?: EventOf<'run-forked'>
  /** Set while the run waits for a person. */
  paused?: EventOf<'turn-paused'>
  /** Set while a running call waits for a person to answer its server. */
  asked?: EventOf<'call-asked'>
}

export interface Thread {
  /** The call that started this sub-agent. */
  parent?: Call
  /** The turn in which this sub-agent ran. */
  within?: Turn
  depth: number
  /**
   * Shared by all threads of a run that began as a trace. The events before `until` are the trace's. No
   * event says that the proxy is still recording it, so a viewer sets `isLive` from the run's lease.
   */
  trace?: { imported: Imported; until: number; isLive?: boolean }
  setup: Setup
  /** The allowed part of the catalog, less the deferred tools that are not loaded. */
  tools: CountedTool[]
  /** The deferred tools that this thread's searches have found, in that order. */
  loaded: string[]
  /** Counts changes to the system prompt, tools and earlier items, since signatures are bound to them all. */
  epoch: number
  turns: Turn[]
  /** The context as it stands. The list only grows: an edit puts a new list here. */
  items: ContextItem[]
}

export type ContextItem = { seq: number; tokens: number } & (
  | { kind: 'user' | 'memory' | 'note'; content: Content }
  | { kind: 'model'; parts: ReplyPart[]; signedFor: string }
  | { kind: 'observation'; call: string; name: string; content: Content; isError: boolean }
)

export interface Spent {
  tokens: number
  /** What the cost cap counts: the calls that have a price, and the estimate of any that was stopped with no usage. */
  costUsd: number
  /** Some call's cost is unknown. */
  incomplete: boolean
  /** Time paused for a person is left out. */
  ms: number
  /** Some of the tokens were not reported by a provider. */
  estimated: boolean
}

export interface Turn {
  thread: Thread
  setup: Setup
  started: EventOf<'turn-started'>
  input?: EventOf<'input-checked'>
  pack?: EventOf<'context-packed'>
  /** The first time that a trace gives in this turn. */
  firstAt?: number
  iterations: Iteration[]
  output?: EventOf<'output-checked'>
  stopped?: EventOf<'turn-stopped'>
  /** A sub-agent's turn shares this object with the turn that started it. */
  spent: Spent
  /** Failed attempts at the model since its last reply, or since the turn was continued. */
  modelFailures: number
  /** `failureKey` → how often in a row that exact call has failed. */
  toolFailures: Map<string, number>
}

export interface Iteration {
  turn: Turn
  /** From 1, within its turn. */
  number: number
  /** More than one when the provider failed and was asked again, and none where a trace holds only the calls. */
  decisions: Decision[]
  reply?: EventOf<'model-replied'>
  calls: Call[]
}

/** One attempt at a model. */
export interface Decision {
  iteration: Iteration
  model: PricedModel
  system: Setup['system']
  tools: CountedTool[]
  signedFor: string
  /** It was sent the first `itemCount` of `items`, its thread's list at the time. */
  items: readonly ContextItem[]
  itemCount: number
  started: EventOf<'model-started'>
  ended?: EventOf<'model-replied' | 'model-failed'>
}

export interface Call {
  id: string
  iteration: Iteration
  request: CallPart
  /** Null unless they are complete JSON. */
  requestedArgs: JsonObject | null
  /** Absent when the catalog has no such tool. */
  tool?: CountedTool
  /** How many iterations in a row before this one a call to the same tool failed: above 0, the model is retrying. */
  modelRetry: number
  guard?: EventOf<'call-guarded'>
  decided?: EventOf<'call-decided'>
  /** More than one when the loop retried. */
  attempts: { started: EventOf<'call-started'>; messages?: ServerMessage[]; ended?: EventOf<'call-ended'> }[]
  thread?: Thread
  observed?: EventOf<'call-observed'>
  /** Of a tool search: the tools that it added to those that the model is sent. */
  loaded?: CountedTool[]
}

/** What passed between a tool's server and the person while a call ran. */
export type ServerMessage = EventOf<'call-asked' | 'call-answered' | 'call-reported'>

/** Each of a server's requests, with its answer once there is one. */
export function requestsIn(messages: readonly ServerMessage[]) {
  const answers = messages.filter((message) => message.type === 'call-answered')
  return messages
    .filter((message) => message.type === 'call-asked')
    .map((asked, index) => ({ asked, answered: answers.at(index) }))
}

/** Its thread holds model calls that its server asked for, and no sub-agent. */
export const hasSampled = ({ thread, attempts }: Call): boolean =>
  thread !== undefined && attempts.some(({ messages }) => messages)

export type RunStatus = 'running' | 'paused' | 'stopped'

export function statusOf(run: Run): RunStatus {
  if (run.imported) return run.main.trace?.isLive ? 'running' : 'stopped'
  if (run.paused) return 'paused'
  return run.main.turns.at(-1)?.stopped ? 'stopped' : 'running'
}

/** The arguments that the tool is given if the guard lets the call through. */
export const guardedArgs = (call: Call): JsonObject | null => call.guard?.args ?? call.requestedArgs

export const resultOf = (call: Call): Content | undefined => call.attempts.at(-1)?.ended?.result

export const observationOf = (call: Call): Content | undefined =>
  call.observed && (call.observed.content ?? resultOf(call))

/** Undefined also where a trace shows that the tool answered, but not what it said. */
export const recordedObservationOf = (call: Call): Content | undefined =>
  call.observed?.unrecorded ? undefined : observationOf(call)

/** The event that places a call among the steps: its first attempt, or else the nearest that there is. */
export const eventOfCall = (call: Call | undefined): RunEvent | undefined =>
  call?.attempts[0]?.started ?? call?.guard ?? call?.observed

export const msBetween = (start: RunEvent, end: RunEvent | undefined): number | null =>
  start.at === null || !end || end.at === null ? null : end.at - start.at

export type BilledUsage = Usage & { inputTokens: number; outputTokens: number }

/** Reported usage with estimates in its gaps. An attempt that the provider turned down is taken to be free. */
export function billedUsage(
  { estimatedInput }: Pick<EventOf<'model-started'>, 'estimatedInput'>,
  ended: Pick<
    EventOf<'model-replied' | 'model-failed'>,
    'type' | 'usage' | 'share' | 'estimatedOutput' | 'parts' | 'tokens' | 'unmetered'
  >,
): BilledUsage {
  const served = ended.type === 'model-replied' || ended.parts.length > 0 || ended.unmetered !== undefined
  const usage = ended.usage ?? ended.share ?? NO_USAGE
  return {
    ...usage,
    inputTokens: usage.inputTokens ?? (served ? estimatedInput : 0),
    outputTokens: ended.estimatedOutput ?? usage.outputTokens ?? ended.tokens,
  }
}

export const isWaitingForApproval = (call: Call): boolean =>
  !call.decided && !call.observed && call.guard?.checks.at(-1)?.status === 'waiting'

/** The guard let it through, with a person's yes where one was needed. */
export const isAllowed = ({ guard, decided }: Call): boolean =>
  guard !== undefined &&
  guard.checks.every(({ status }) => status !== 'failed' && (status !== 'waiting' || decided?.approved))
