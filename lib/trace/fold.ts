import stringify from 'safe-stable-stringify'
import { withResult } from './around'
import { failedCheck } from './check'
import type { JsonObject } from '../base/content'
import { signedFor } from './context'
import { isRepeated } from './copied'
import type { EventOf, RunEvent } from './events'
import { argsOf, callId } from './reply'
import {
  billedUsage,
  guardedArgs,
  msBetween,
  observationOf,
  type Call,
  type ContextItem,
  type Iteration,
  type Run,
  type Thread,
  type Turn,
} from './run'
import { allowedTools, type Setup } from '../scenario/setup'
import { withLoaded } from '../scenario/deferral'

/** Equal for calls to one tool with equal arguments, in any key order. */
export const failureKey = (tool: string, args: JsonObject | null): string => stringify([tool, args])

const WITHHELD = { text: '[This answer was withheld from the user by an output check.]', tokens: 13 }

function required<T>(value: T | undefined, event: RunEvent): T {
  if (value === undefined) throw new Error(`Event ${event.seq} (${event.type}) has nothing to belong to.`)
  return value
}

const toolNamed = ({ setup }: Turn, name: string) => setup.catalog.find((tool) => tool.name === name)

const newThread = (setup: Setup, within?: Turn, parent?: Call): Thread => ({
  parent,
  within,
  trace: within?.thread.trace,
  depth: within ? within.thread.depth + 1 : 0,
  setup,
  tools: withLoaded(allowedTools(setup), []),
  loaded: [],
  epoch: 0,
  turns: [],
  items: [],
})

export function foldEvents([first, ...rest]: readonly RunEvent[]): Run {
  if (first?.type !== 'run-started') throw new Error('A run begins with a run-started event.')
  const run: Run = {
    events: [first],
    source: first.source,
    imported: first.imported,
    main: { ...newThread(first.setup), trace: first.imported && { imported: first.imported, until: Infinity } },
    detached: new Map(),
    calls: new Map(),
    decisions: [],
    world: {},
    attemptsByTool: new Map(),
    granted: new Set(),
  }
  for (const event of rest) applyEvent(run, event)
  return run
}

export function applyEvent(run: Run, event: RunEvent): void {
  countTime(run, event)
  run.events.push(event)
  run.paused = event.type === 'turn-paused' ? event : undefined

  const thread = threadOf(run, event)
  if (event.type === 'setup-changed') changeSetup(run, thread, event.change)
  else if (event.type === 'turn-started') startTurn(thread, event)
  else if (event.type === 'run-forked') markFork(run, event)
  else if ('call' in event && event.type !== 'turn-paused')
    applyToCall(run, required(run.calls.get(event.call), event), event)
  else applyToTurn(run, required(thread.turns.at(-1), event), event)
}

function threadOf(run: Run, event: RunEvent): Thread {
  if (event.thread === undefined) return run.main
  const parent = run.calls.get(event.thread)
  if (parent) return (parent.thread ??= newThread(parent.iteration.turn.setup, parent.iteration.turn, parent))
  const within = required(run.main.turns.at(-1), event)
  const thread = run.detached.get(event.thread) ?? newThread(within.setup, within)
  run.detached.set(event.thread, thread)
  return thread
}

/** A fork inherits no approval, and it goes on as a run of our own even where it began as someone else's trace. */
function markFork(run: Run, event: EventOf<'run-forked'>): void {
  run.fork = event
  if (run.imported && run.main.trace) run.main.trace.until = event.seq
  run.imported = undefined
  run.granted.clear()
}

/** The gap before an event counts unless the run was paused, stopped or not yet forked through it. */
function countTime(run: Run, event: RunEvent): void {
  const turn = run.main.turns.at(-1)
  const previous = run.events.at(-1)
  if (turn && run.imported) {
    // A trace's times have gaps and may be out of order.
    if (event.at === null || event.type === 'turn-started' || event.type === 'run-forked') return
    turn.spent.ms = Math.max(turn.spent.ms, event.at - (turn.firstAt ??= turn.started.at ?? event.at))
  } else if (turn && previous && !turn.stopped && !run.paused && !run.asked && event.type !== 'run-forked')
    turn.spent.ms += msBetween(previous, event) ?? 0
}

function changeSetup(run: Run, thread: Thread, change: Partial<Setup>): void {
  // The same name may now be another tool, so a yes for the rest of the run ends here.
  if (change.scenario || change.catalog) run.granted.clear()
  thread.setup = { ...thread.setup, ...change }
  thread.tools = withLoaded(allowedTools(thread.setup), thread.loaded)
  if (change.system || change.catalog || change.allowlist) thread.epoch++
  const turn = thread.turns.at(-1)
  if (!turn || turn.stopped) return
  turn.setup = thread.setup
  for (const call of turn.iterations.at(-1)?.calls ?? [])
    if (!call.guard && !call.observed) call.tool = toolNamed(turn, call.request.name)
}

function editContext(thread: Thread, { edits }: EventOf<'context-edited'>): void {
  const edited = new Map(edits.map(({ item, to }) => [item, to]))
  thread.items = thread.items.flatMap((item): ContextItem | [] => {
    const to = edited.get(item.seq)
    if (to === null) return []
    return to && item.kind !== 'model' ? { ...item, ...to } : item
  })
  thread.epoch++
}

/** A search that finds nothing new leaves the list as it is, and with it the cache and the signatures. */
function loadFound(thread: Thread, call: Call): void {
  const found = call.attempts.at(-1)?.ended?.found
  if (!found) return
  const tools = withLoaded(allowedTools(thread.setup), new Set([...thread.loaded, ...found]))
  call.loaded = tools.slice(thread.tools.length)
  if (call.loaded.length === 0) return
  thread.loaded.push(...call.loaded.map(({ name }) => name))
  thread.tools = tools
  thread.epoch++
}

function continueFrom(thread: Thread, { setup, tools, items }: Thread): void {
  thread.setup = { ...setup, model: thread.setup.model }
  thread.tools = tools
  thread.items = [...items]
}

function startTurn(thread: Thread, started: EventOf<'turn-started'>): void {
  if (started.continues && thread.within) continueFrom(thread, thread.within.thread)
  const spent = thread.within?.spent ?? { tokens: 0, costUsd: 0, incomplete: false, ms: 0, estimated: false }
  const { setup } = thread
  thread.turns.push({ thread, setup, started, iterations: [], spent, modelFailures: 0, toolFailures: new Map() })
}

function applyToTurn(run: Run, turn: Turn, event: RunEvent): void {
  const { items } = turn.thread
  switch (event.type) {
    case 'input-checked':
      turn.input = event
      break
    case 'context-packed': {
      turn.pack = event
      const { memories, seq } = event
      if (memories?.found) items.push({ kind: 'memory', seq, content: memories.content, tokens: memories.tokens })
      // The message enters the context only here, so a blocked one never reaches a model, even in a later turn.
      items.push({ kind: 'user', seq: turn.started.seq, content: turn.started.content, tokens: turn.started.tokens })
      break
    }
    case 'context-added': {
      const { as, seq, content, tokens } = event
      items.push(as.kind === 'model' ? { ...as, seq, tokens, signedFor: '' } : { ...as, seq, tokens, content })
      break
    }
    case 'context-edited':
      editContext(turn.thread, event)
      break
    case 'calls-found':
      addReply(run, addIteration(turn), event, '')
      break
    case 'model-started':
      startDecision(run, turn, event)
      break
    case 'model-replied':
    case 'model-failed':
      endDecision(run, turn, event)
      break
    case 'output-checked': {
      turn.output = event
      const answer = items.at(-1)
      if (failedCheck(event.checks) && answer?.kind === 'model')
        items.splice(-1, 1, { ...answer, parts: [{ type: 'text', text: WITHHELD.text }], tokens: WITHHELD.tokens })
      break
    }
    case 'turn-resumed':
      turn.stopped = undefined
      turn.modelFailures = 0
      break
    case 'turn-stopped':
      turn.stopped = event
  }
}

function addIteration(turn: Turn): Iteration {
  const iteration = { turn, number: turn.iterations.length + 1, decisions: [], calls: [] }
  turn.iterations.push(iteration)
  return iteration
}

function startDecision(run: Run, turn: Turn, started: EventOf<'model-started'>): void {
  const { thread, setup, iterations } = turn
  const last = iterations.at(-1)
  const iteration = last?.decisions[0] && !last.reply ? last : addIteration(turn)
  if (started.closing && thread.items.at(-1)?.kind !== 'note')
    thread.items.push({ kind: 'note', seq: started.seq, ...started.closing })
  const model = (started.cheaper && setup.cheaper) || setup.model
  const decision = {
    iteration,
    model,
    system: setup.system,
    tools: thread.tools,
    signedFor: signedFor(thread, model),
    items: thread.items,
    itemCount: thread.items.length,
    started,
  }
  iteration.decisions.push(decision)
  run.decisions.push(decision)
}

function spend(
  { spent }: Turn,
  started: EventOf<'model-started'>,
  ended: EventOf<'model-replied' | 'model-failed'>,
): void {
  const usage = billedUsage(started, ended)
  spent.tokens += usage.inputTokens + usage.outputTokens
  spent.estimated ||= usage.inputTokens !== (ended.usage?.inputTokens ?? 0) || ended.estimatedOutput !== undefined
  spent.costUsd += ended.costUsd ?? ended.knownUsd ?? ended.unmetered?.estimatedUsd ?? 0
  spent.incomplete ||= ended.costUsd === null
}

function endDecision(run: Run, turn: Turn, ended: EventOf<'model-replied' | 'model-failed'>): void {
  const decision = required(turn.iterations.at(-1)?.decisions.at(-1), ended)
  decision.ended = ended
  if (ended.price) decision.model = { choice: decision.model.choice, price: ended.price }
  if (!isRepeated(ended)) spend(turn, decision.started, ended)
  turn.modelFailures = ended.type === 'model-failed' ? turn.modelFailures + 1 : 0
  if (ended.type === 'model-failed') return

  decision.iteration.reply = ended
  addReply(run, decision.iteration, ended, decision.signedFor)
}

function addReply(
  run: Run,
  iteration: Iteration,
  reply: EventOf<'model-replied' | 'calls-found'>,
  signedFor: string,
): void {
  const { turn } = iteration
  const { seq, tokens, parts } = reply
  turn.thread.items.push({ kind: 'model', seq, tokens, parts, signedFor })
  const failures = new Map<string, Call>()
  for (const call of turn.iterations.at(-2)?.calls.toReversed() ?? [])
    if (call.observed?.outcome !== 'ok' && (call.observed || !run.imported)) failures.set(call.request.name, call)
  for (const [index, request] of parts.entries()) {
    if (request.type !== 'call') continue
    const failed = failures.get(request.name)
    const call: Call = {
      id: callId(seq, index),
      iteration,
      request,
      requestedArgs: argsOf(request),
      tool: toolNamed(turn, request.name),
      modelRetry: failed ? failed.modelRetry + 1 : 0,
      attempts: [],
    }
    iteration.calls.push(call)
    run.calls.set(call.id, call)
  }
}

function applyToCall(run: Run, call: Call, event: RunEvent): void {
  const { name } = call.request
  if (event.type === 'call-asked') run.asked = event
  else if (run.asked?.call === call.id && event.type !== 'call-reported') run.asked = undefined
  switch (event.type) {
    case 'call-guarded':
      call.guard = event
      break
    case 'call-decided':
      call.decided = event
      if (event.approved && event.forRun) run.granted.add(name)
      break
    case 'call-started':
      call.attempts.push({ started: event })
      run.attemptsByTool.set(name, (run.attemptsByTool.get(name) ?? 0) + 1)
      break
    case 'call-asked':
    case 'call-answered':
    case 'call-reported':
      ;(required(call.attempts.at(-1), event).messages ??= []).push(event)
      break
    case 'call-ended':
      required(call.attempts.at(-1), event).ended = event
      Object.assign(run.world, event.change)
      break
    case 'call-observed': {
      call.observed = withResult(event, call.attempts.at(-1)?.ended)
      const { thread, toolFailures } = call.iteration.turn
      const { seq, tokens, outcome } = event
      const content = required(observationOf(call), event)
      thread.items.push({ kind: 'observation', seq, tokens, call: call.id, name, content, isError: outcome !== 'ok' })
      if (outcome === 'ok') loadFound(thread, call)
      const key = failureKey(name, guardedArgs(call))
      if (outcome === 'ok') toolFailures.delete(key)
      else if (outcome === 'error' || outcome === 'unknown') toolFailures.set(key, (toolFailures.get(key) ?? 0) + 1)
    }
  }
}
