import { answerOf } from '../trace/answer'
import { type JsonObject, textOf } from '../trace/content'
import type { Outcome, StopReason } from '../trace/events'
import { argsOf, callId, type Usage } from '../trace/reply'
import { billedUsage, type Call, guardedArgs, observationOf, type Run } from '../trace/run'

export type UsageSummary = Omit<Usage, 'cacheWrite1hTokens'>

export type ToolCallSummary = {
  name: string
  requestedArgs: JsonObject | null
  /** As executed. Null for a call that never ran. */
  args: JsonObject | null
  outcome: Outcome
  errorGuessed: boolean
  observation: string | null
  observationTokens: number | null
  /** Over every model call that carried the observation. */
  billedTokens: number | null
}

export type RunSummary = {
  id: string
  stopReason: StopReason | null
  answer: string | null
  modelCalls: number
  modelRetries: number
  toolCalls: ToolCallSummary[]
  usage: UsageSummary | null
  estimatedUsage: UsageSummary
  costUsd: number | null
}

const sumKnown = (values: (number | null)[]) =>
  values.reduce((sum, value) => (value === null ? sum : (sum ?? 0) + value), null)

function sumUsage(usages: Usage[]): UsageSummary {
  const total = (key: keyof Usage) => sumKnown(usages.map((usage) => usage[key]))
  return {
    inputTokens: total('inputTokens'),
    outputTokens: total('outputTokens'),
    cacheReadTokens: total('cacheReadTokens'),
    cacheWriteTokens: total('cacheWriteTokens'),
    reasoningTokens: total('reasoningTokens'),
  }
}

function summarizeCall(run: Run, call: Call): ToolCallSummary {
  const { observed, iteration } = call
  const observation = observationOf(call)
  const sends = run.decisions.filter(
    (next) => next.iteration.turn.thread === iteration.turn.thread && observed && next.started.seq > observed.seq,
  )
  return {
    name: call.request.name,
    requestedArgs: call.requestedArgs,
    args: call.attempts.length > 0 ? guardedArgs(call) : null,
    outcome: observed?.outcome ?? 'unknown',
    errorGuessed: false,
    observation: observation ? textOf(observation) : null,
    observationTokens: observed?.tokens ?? null,
    billedTokens: observed ? observed.tokens * sends.length : null,
  }
}

function toolCallsOf(run: Run): ToolCallSummary[] {
  return run.decisions.flatMap(({ ended }) =>
    (ended?.parts ?? []).flatMap((part, index): ToolCallSummary[] => {
      const call = ended && run.calls.get(callId(ended.seq, index))
      if (call) return [summarizeCall(run, call)]
      if (part.type !== 'hosted') return []
      const args = argsOf(part)
      return [
        {
          name: part.name,
          requestedArgs: args,
          args,
          outcome: part.isError ? 'error' : 'ok',
          errorGuessed: false,
          observation: typeof part.result === 'string' ? part.result : JSON.stringify(part.result),
          observationTokens: null,
          billedTokens: null,
        },
      ]
    }),
  )
}

/** Totals include sub-agents. */
export function summaryOf(id: string, run: Run): RunSummary {
  const turn = run.main.turns.at(-1)
  const ends = run.decisions.flatMap(({ started, ended }) => (ended ? [{ started, ended }] : []))
  const reported = ends.flatMap(({ ended }) => ended.usage ?? [])
  return {
    id,
    stopReason: turn?.stopped?.reason ?? null,
    answer: turn ? answerOf(turn) : null,
    modelCalls: run.decisions.length,
    modelRetries: run.decisions.filter((decision) => decision.iteration.decisions[0] !== decision).length,
    toolCalls: toolCallsOf(run),
    usage: reported.length > 0 ? sumUsage(reported) : null,
    estimatedUsage: sumUsage(ends.map(({ started, ended }) => billedUsage(started, ended))),
    costUsd: run.decisions.some(({ model }) => model.price === null)
      ? null
      : ends.reduce((sum, { ended }) => sum + (ended.costUsd ?? 0), 0),
  }
}
