import { isApprovalMandatory } from '../guards/allowlist'
import { checkCall } from '../guards/check-call'
import { delayMs, isFatal } from '../tools/faults'
import { type Call, isWaitingForApproval } from '../trace/run'
import { callTool, endCall, faultsOn, mayPause, wantsAttempt } from './call-tool'
import { sleep } from './clock'
import { type Loop, record } from './loop'
import { observe } from './observe'
import { recordedResult } from './recorded'
import { type Advance, runSubAgent } from './sub-agent'

/** A sub-agent spends the shared budget and a person answers one thing at a time, so those run alone. */
const runsWithOthers = ({ tool, iteration }: Call): boolean =>
  !tool || (tool.effect === 'read-only' && !mayPause(tool) && !isApprovalMandatory(tool, iteration.turn.setup.scenario))

/** Read-only neighbours run together. Any other call runs alone, so that a read asked after a write sees the write. */
function nextGroup(open: Call[]): Call[] {
  const alone = open.findIndex((call) => !runsWithOthers(call))
  return alone === -1 ? open : open.slice(0, Math.max(alone, 1))
}

/** A sub-agent that has begun is seen to its end even after a cancel, so that its own calls are observed. */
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

function start(loop: Loop, call: Call, advance: Advance): Promise<void> {
  const { tool } = call
  const isStruck = !isUnderWay(call) && faultsOn(loop, call).some(isFatal)
  if (tool && (!mayPause(tool) || isStruck)) return callTool(loop, call, tool)
  return tool?.source.kind === 'agent' ? runSubAgent(loop, call, advance) : askPerson(loop, call)
}

/** One step for an iteration's open calls: guard the next, run those that were allowed, or observe the next. */
export async function act(loop: Loop, open: Call[], advance: Advance): Promise<void> {
  const group = nextGroup(open)
  const [first] = group
  if (!first) return
  const { turn, reply } = first.iteration
  const live = loop.signal.aborted || reply?.finish === 'refusal' ? [] : group
  // A call that a trace shows as run has no guard, and is not given one afterwards.
  const unguarded = live.find((call) => !call.guard && call.attempts.length === 0)
  const waiting = live.find(isWaitingForApproval)
  const runnable = [...live.filter(wantsAttempt), ...group.filter(isUnderWay)]

  if (unguarded) {
    record(loop, turn.thread, { type: 'call-guarded', call: unguarded.id, ...checkCall(unguarded, loop.run.granted) })
  } else if (waiting) record(loop, turn.thread, { type: 'turn-paused', call: waiting.id, waitsFor: 'approval' })
  else if (runnable.length > 0) await Promise.all(runnable.map((call) => start(loop, call, advance)))
  else observe(loop, first)
}
