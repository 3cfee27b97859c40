import { countTokens } from '../cost/count-tokens'
import { allowlistOf } from '../guards/allowlist'
import { delayMs } from '../tools/faults'
import { errorResult, jsonResult, type ToolResult } from '../tools/tool'
import { answerOf } from '../trace/answer'
import type { JsonObject } from '../base/content'
import { type Call, guardedArgs, type Turn } from '../trace/run'
import { endAnswered, faultsOn } from './call-tool'
import { sleep, withTimeout } from './clock'
import { beginTurn } from './context-pack'
import { type Loop, record } from './loop'

export type Advance = (loop: Loop, turn: Turn) => Promise<void>

/** A lone text argument is the message itself. */
function messageFrom(args: JsonObject): string {
  const [only, ...others] = Object.values(args)
  return typeof only === 'string' && others.length === 0 ? only : JSON.stringify(args)
}

function openThread(loop: Loop, call: Call): void {
  const { thread, setup } = call.iteration.turn
  const { scenario, catalog } = setup
  const answer = scenario.tools.find((tool) => tool.name === call.tool?.source.name)?.answer
  if (call.attempts.length === 0) record(loop, thread, { type: 'call-started', call: call.id })
  if (answer?.kind !== 'agent' || thread.depth >= scenario.maxAgentDepth) return

  const system = { text: answer.system, tokens: countTokens(answer.system) }
  const change = { system, allowlist: allowlistOf(catalog, scenario, answer.tools) }
  if (!call.thread) record(loop, thread, { type: 'setup-changed', thread: call.id, change })
  if (call.thread) beginTurn(loop, call.thread, messageFrom(guardedArgs(call) ?? {}))
}

function resultOf(turn: Turn | undefined): ToolResult {
  if (!turn) return errorResult('depth_limit', 'Agents may not be nested any deeper. Do this work yourself.')
  const answer = answerOf(turn)
  if (turn.stopped?.reason === 'answered') return jsonResult(answer)
  const said = [
    `The sub-agent stopped: ${turn.stopped?.reason}.`,
    turn.stopped?.message,
    answer && `It said: ${answer}`,
  ]
  return errorResult('agent_stopped', said.filter(Boolean).join(' '))
}

/** Runs an agent as a tool, on a thread of its own, as the same person and on the same budget. It may pause and go on. */
export async function runSubAgent(loop: Loop, call: Call, advance: Advance): Promise<void> {
  const isNew = !call.thread?.turns[0]
  if (isNew) openThread(loop, call)
  const delay = isNew ? delayMs(faultsOn(loop, call)) : 0
  const turn = call.thread?.turns[0]
  const timeout = call.tool ? call.tool.timeoutSeconds * 1000 : null
  if (turn)
    await withTimeout(loop, [timeout, 'timeout'], async (signal) => {
      if (delay > 0) await sleep({ ...loop, signal }, delay)
      await advance({ ...loop, signal }, turn)
    })
  if (!loop.run.paused) endAnswered(loop, call, resultOf(turn))
}
