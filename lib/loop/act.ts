import { isApprovalMandatory } from '../guards/allowlist'
import { checkCall } from '../guards/check-call'
import { failedCheck } from '../trace/check'
import { type Call, isWaitingForApproval } from '../trace/run'
import { callTool } from './call-tool'
import { type Loop, record } from './loop'
import { observe } from './observe'
import { type Advance, runSubAgent } from './sub-agent'

/** A sub-agent spends the shared budget and a person answers one thing at a time, so those run alone. */
const runsWithOthers = ({ tool, iteration }: Call): boolean =>
  !tool ||
  (tool.effect === 'read-only' &&
    tool.source.kind !== 'agent' &&
    tool.source.kind !== 'hand' &&
    !isApprovalMandatory(tool, iteration.turn.setup.scenario))

/** Read-only neighbours run together. Any other call runs alone, so that a read asked after a write sees the write. */
function nextGroup(open: Call[]): Call[] {
  const alone = open.findIndex((call) => !runsWithOthers(call))
  return alone === -1 ? open : open.slice(0, Math.max(alone, 1))
}

/** Guards, calls and observes the next of an iteration's open calls. */
export async function act(loop: Loop, open: Call[], advance: Advance): Promise<void> {
  const group = nextGroup(open)
  await Promise.all(group.map((call) => guardAndCall(loop, call, advance)))
  if (!loop.run.paused) for (const call of group) observe(loop, call)
}

async function guardAndCall(loop: Loop, call: Call, advance: Advance): Promise<void> {
  const { thread } = call.iteration.turn
  if (call.thread) return runSubAgent(loop, call, advance)
  // A call that has started, in this process or a dead one, is never started again.
  if (call.attempts.length > 0 || loop.signal.aborted || call.iteration.reply?.finish === 'refusal') return

  if (!call.guard) record(loop, thread, { type: 'call-guarded', call: call.id, ...checkCall(call, loop.run.granted) })
  if (isWaitingForApproval(call))
    return record(loop, thread, { type: 'turn-paused', call: call.id, waitsFor: 'approval' })
  if (failedCheck(call.guard?.checks ?? []) || call.decided?.approved === false || !call.tool) return

  if (call.tool.source.kind === 'agent') return runSubAgent(loop, call, advance)
  if (call.tool.source.kind !== 'hand') return callTool(loop, call, call.tool)
  record(loop, thread, { type: 'call-started', call: call.id })
  record(loop, thread, { type: 'turn-paused', call: call.id, waitsFor: 'result' })
}
