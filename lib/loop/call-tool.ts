import { formatMs } from '../base/format'
import { messageOf } from '../base/input-error'
import { isFatal, spoil, strikes, withFault } from '../tools/faults'
import { errorResult, type ToolResult } from '../tools/tool'
import { isWindowTool } from '../tools/window-tool'
import type { ToolFailure } from '../trace/events'
import { type Call, guardedArgs, isAllowed } from '../trace/run'
import { type Fault, isNamed, type ToolContract } from '../scenario/tool'
import { openCallClient } from './call-client'
import { sleep, whenAborted, withTimeout } from './clock'
import { type Loop, record, withoutSecrets } from './loop'
import { readResult } from './read-result'
import { searchFor } from './search'
import { isAddedTool, isSearchTool } from '../scenario/deferral'

const FIRST_BACKOFF_MS = 100

type Ending = ToolResult & { failure?: ToolFailure; recorded?: true; found?: string[]; by?: string }

/** A sub-agent or a person answers it, so the turn may pause while it is under way. */
export const mayPause = ({ source }: ToolContract): boolean => source.kind === 'agent' || source.kind === 'hand'

/** The faults that strike a call's next attempt. */
export function faultsOn({ run }: Loop, { tool, iteration }: Call): Fault[] {
  if (!tool || isAddedTool(tool)) return []
  const count = run.attemptsByTool.get(tool.name) ?? 0
  return iteration.turn.setup.scenario.faults.filter((fault) => isNamed(tool, [fault.tool]) && strikes(fault, count))
}

/** Whether an allowed call gets a further attempt. Only read-only tools are repeated: that costs time but no tokens. */
export function wantsAttempt(call: Call): boolean {
  const { tool, attempts } = call
  if (!tool || !isAllowed(call) || call.observed) return false
  const failure = attempts.at(-1)?.ended?.failure
  const mayRetry = tool.effect === 'read-only' && !mayPause(tool) && attempts.length <= tool.retries
  // An attempt that has started and not ended, in this process or a dead one, is never followed by another.
  return attempts.length === 0 || (mayRetry && (failure === 'threw' || failure === 'timeout'))
}

/** Runs a tool within its timeout and retry budget. */
export async function callTool(loop: Loop, call: Call, tool: ToolContract): Promise<void> {
  const { thread } = call.iteration.turn
  while (wantsAttempt(call) && !loop.signal.aborted) {
    const faults = faultsOn(loop, call)
    record(loop, thread, { type: 'call-started', call: call.id })
    await loop.save(tool.effect !== 'read-only')

    const ending = await withTimeout(loop, [tool.timeoutSeconds * 1000, 'timeout'], (signal) =>
      attempt({ ...loop, signal }, call, tool, faults),
    )
    endCall(loop, call, ending, faults)
    if (wantsAttempt(call) || call.iteration.calls.length > 1) await loop.save()
    if (!wantsAttempt(call) || loop.debug?.step || loop.debug?.onError) return
    await sleep(loop, FIRST_BACKOFF_MS * 2 ** (call.attempts.length - 1))
  }
}

async function attempt(loop: Loop, call: Call, tool: ToolContract, faults: Fault[]): Promise<Ending> {
  const { signal, clock, run } = loop
  const { scenario } = call.iteration.turn.setup
  const client = tool.source.kind === 'mcp' ? openCallClient(loop, call) : undefined
  const real = () => {
    signal.throwIfAborted()
    if (isWindowTool(tool)) return readResult(loop, call)
    if (isSearchTool(tool)) return searchFor(call)
    const runTool = loop.tool(tool.name)
    if (!runTool) throw new Error('its source no longer offers it')
    return runTool(guardedArgs(call) ?? {}, { scenario, world: run.world, now: clock.now(), signal, client })
  }
  const faulty = faults.reduceRight((inner, fault) => () => withFault(fault, inner, (ms) => sleep(loop, ms)), real)
  try {
    const result = await Promise.race([faulty(), whenAborted(signal)])
    if (result) return result
  } catch (error) {
    if (!signal.aborted)
      return { ...errorResult('tool_failed', `${tool.name} failed: ${messageOf(error)}`), failure: 'threw' }
  } finally {
    if (client) await client.close()
  }
  const doubt = tool.effect === 'read-only' ? '' : ' It may or may not have taken effect: check before asking again.'
  if (signal.reason !== 'timeout')
    return { ...errorResult('stopped', `The turn was stopped while ${tool.name} ran.${doubt}`), failure: 'stopped' }
  const message = `${tool.name} did not respond within ${formatMs(tool.timeoutSeconds * 1000)}.${doubt}`
  return { ...errorResult('timeout', message), failure: 'timeout' }
}

/** Ends a call that a sub-agent or a person answered. No fatal fault applies, since one would have ended the call before they were asked. */
export function endAnswered(loop: Loop, call: Call, { by, ...result }: Ending): void {
  const faults = faultsOn(loop, call).filter((fault) => !isFatal(fault))
  endCall(loop, call, { ...faults.reduceRight(spoil, result), by }, faults)
}

export function endCall(
  loop: Pick<Loop, 'run' | 'clock' | 'redactor'>,
  call: Call,
  ending: Ending,
  faults: Fault[] = [],
): void {
  const { thread } = call.iteration.turn
  const { value, removed } = withoutSecrets(loop, thread, { result: ending.content, change: ending.change })
  record(loop, thread, {
    type: 'call-ended',
    call: call.id,
    ...value,
    failure: ending.failure ?? (ending.isError ? 'reported' : undefined),
    recorded: ending.recorded,
    by: ending.by,
    found: ending.found,
    faults: faults.length > 0 ? faults.map((fault) => fault.kind) : undefined,
    removed,
  })
}
