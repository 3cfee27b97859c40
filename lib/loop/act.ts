import { isApprovalMandatory } from '../guards/allowlist'
import { checkCall } from '../guards/check-call'
import { delayMs, isFatal } from '../tools/faults'
import { type Call, isWaitingForApproval, type Run } from '../trace/run'
import { callTool, endCall, faultsOn, mayPause, wantsAttempt } from './call-tool'
import { sleep } from './clock'
import { isAtBreakpoint } from './debug'
import { type Loop, record } from './loop'
import { observe } from './observe'
import { type Advance, runSubAgent } from './sub-agent'
import type { ToolResult } from '../tools/tool'
import { textContent } from '../base/content'
import { failureKey } from '../trace/fold'

const CALLS_PER_BATCH = 25

/** A sub-agent spends the shared budget and a person answers one thing at a time, so those run alone. */
const runsWithOthers = ({ tool, iteration }: Call): boolean =>
  !tool || (tool.effect === 'read-only' && !mayPause(tool) && !isApprovalMandatory(tool, iteration.turn.setup.scenario))

/** Read-only neighbours run together. Any other call runs alone, so that a read asked after a write sees the write. */
function nextGroup(open: Call[]): Call[] {
  const alone = open.findIndex((call) => !runsWithOthers(call))
  return alone === -1 ? open : open.slice(0, Math.max(alone, 1))
}

/** A sub-agent that has begun runs to its end even after a cancel, so that its own calls are observed. */
const isUnderWay = (call: Call): boolean =>
  call.tool?.source.kind === 'agent' && call.attempts.length > 0 && !call.attempts[0]?.ended

async function askPerson(loop: Loop, call: Call): Promise<void> {
  const { thread } = call.iteration.turn
  record(loop, thread, { type: 'call-started', call: call.id })
  const recorded = recordedResult(loop.run, call)
  if (recorded) return endCall(loop, call, { ...recorded, recorded: true })
  const delay = delayMs(faultsOn(loop, call))
  if (delay > 0) await sleep(loop, delay)
  if (!loop.signal.aborted) record(loop, thread, { type: 'turn-paused', call: call.id, waitsFor: 'result' })
}

/** The nth call with some arguments gets the nth result that was recorded for them. */
function recordedResult({ calls }: Run, call: Call): ToolResult | undefined {
  const { scenario } = call.iteration.turn.setup
  const name = call.tool?.source.name ?? ''
  const answer = scenario.tools.find((tool) => tool.name === name)?.answer
  if (answer?.kind !== 'hand' || !answer.recorded) return undefined
  const key = failureKey(name, call.requestedArgs)
  const earlier = [...calls.values()].filter(
    (other) =>
      other.attempts[0]?.ended &&
      other.iteration.turn.thread === call.iteration.turn.thread &&
      failureKey(other.tool?.source.name ?? other.request.name, other.requestedArgs) === key,
  )
  const found = answer.recorded.filter(({ args }) => failureKey(name, args) === key)[earlier.length]
  return found && { content: textContent(found.result), isError: found.isError }
}

function start(loop: Loop, call: Call, advance: Advance): Promise<void> {
  const { tool } = call
  const isStruck = !isUnderWay(call) && faultsOn(loop, call).some(isFatal)
  if (tool && (!mayPause(tool) || isStruck)) return callTool(loop, call, tool)
  return tool?.source.kind === 'agent' ? runSubAgent(loop, call, advance) : askPerson(loop, call)
}

/** Takes each call through one step, up to a break or a cancel. */
async function stepEach(loop: Loop, calls: Call[], step: (call: Call) => void): Promise<void> {
  const { aborted } = loop.signal
  for (const call of calls) {
    const before = loop.run.events.length
    step(call)
    if (isAtBreakpoint(loop, call.iteration.turn, before)) return
    await loop.clock.pause?.()
    if (loop.signal.aborted !== aborted) return
  }
}

/** No call waits for another to end, but other requests are served between batches. */
async function startAll(loop: Loop, calls: Call[], advance: Advance): Promise<void> {
  const batches: Promise<unknown>[] = []
  for (let at = 0; at < calls.length; at += CALLS_PER_BATCH) {
    // Waiting for the store keeps batches from piling up behind it and then ending all at once.
    if (at > 0) await loop.save().then(loop.clock.pause)
    const batch = Promise.all(calls.slice(at, at + CALLS_PER_BATCH).map((call) => start(loop, call, advance)))
    // A failure is thrown below, and must not count as unhandled until then.
    batch.catch(() => {})
    batches.push(batch)
  }
  await Promise.all(batches)
}

/** One step for the next group of an iteration's open calls: guard them, run those that were allowed, or observe them. */
export async function act(loop: Loop, open: Call[], advance: Advance): Promise<void> {
  const group = nextGroup(open)
  const [first] = group
  if (!first) return
  const { turn, reply } = first.iteration
  const live = loop.signal.aborted || reply?.finish === 'refusal' ? [] : group
  // A call that a trace shows as run has no guard, and is not given one afterwards.
  const unguarded = live.filter((call) => !call.guard && call.attempts.length === 0)
  const waiting = live.find(isWaitingForApproval)
  const runnable = [...live.filter(wantsAttempt), ...group.filter(isUnderWay)]

  const guard = (call: Call) =>
    record(loop, turn.thread, { type: 'call-guarded', call: call.id, ...checkCall(call, loop.run.granted) })

  if (unguarded.length > 0) await stepEach(loop, unguarded, guard)
  else if (waiting) record(loop, turn.thread, { type: 'turn-paused', call: waiting.id, waitsFor: 'approval' })
  else if (runnable.length > 0) await startAll(loop, runnable, advance)
  else await stepEach(loop, group, (call) => observe(loop, call))
}
