import { answerOf } from '../trace/answer'
import { textOf } from '../base/content'
import { isRepeated } from '../trace/copied'
import { argsOf, callId, NO_USAGE, type Usage, usageFrom } from '../trace/reply'
import { type Call, guardedArgs, recordedObservationOf, type Run } from '../trace/run'
import { type Bill, billOf, type ObservationBill } from './bill'
import { carriageOf } from './bill-words'
import type { RunSummary, ToolCallSummary, UsageSummary } from './summary-schema'
import { runLabelsOf } from '../trace/labels/run-labels'

// Only the types, so that a page can use this file without loading zod.
export type * from './summary-schema'

const sumKnown = (values: (number | null)[]) =>
  values.reduce((sum, value) => (value === null ? sum : (sum ?? 0) + value), null)

function sumUsage(usages: Usage[]): UsageSummary {
  const { cacheWrite1hTokens: _, ...sum } = usageFrom((key) => sumKnown(usages.map((usage) => usage[key] ?? null)))
  return sum
}

function summarizeCall(call: Call, billed: ObservationBill | undefined, { agents }: Bill): ToolCallSummary {
  const { observed } = call
  const observation = recordedObservationOf(call)
  return {
    name: call.request.name,
    requestedArgs: call.requestedArgs,
    args: call.attempts.length > 0 ? guardedArgs(call) : null,
    outcome: observed?.outcome ?? 'unknown',
    errorGuessed: observed?.errorGuessed ?? false,
    observation: observation ? textOf(observation) : null,
    observationTokens: observation && observed ? observed.tokens : null,
    sentTokens: observation && billed ? carriageOf(billed).each : null,
    billedTokens: observation && billed ? billed.tokens : null,
    agentCostUsd: agents.get(call.id)?.costUsd ?? null,
  }
}

function toolCallsOf(run: Run, bill: Bill): ToolCallSummary[] {
  const billed = new Map(bill.observations.map((observation) => [observation.call, observation]))
  return run.events.flatMap((event) =>
    ('parts' in event && !isRepeated(event) ? event.parts : []).flatMap((part, index): ToolCallSummary[] => {
      const call = run.calls.get(callId(event.seq, index))
      if (call) return [summarizeCall(call, billed.get(call), bill)]
      if (part.type !== 'hosted') return []
      const args = argsOf(part)
      return [
        {
          name: part.name,
          requestedArgs: args,
          args,
          outcome: part.isError ? 'error' : 'ok',
          errorGuessed: false,
          observation:
            part.result === null || typeof part.result === 'string' ? part.result : JSON.stringify(part.result),
          observationTokens: null,
          sentTokens: null,
          billedTokens: null,
          agentCostUsd: null,
        },
      ]
    }),
  )
}

/** Totals include sub-agents, and leave out the calls that another stored run counts. */
export function summaryOf(id: string, run: Run, bill = billOf(run)): RunSummary {
  const turn = run.main.turns.at(-1)
  const decisions = run.decisions.filter(({ ended }) => !isRepeated(ended))
  const reported = decisions.flatMap(({ ended }) => ended?.usage ?? ended?.share ?? [])
  return {
    id,
    stopReason: turn?.stopped?.reason ?? null,
    answer: turn ? answerOf(turn) : null,
    modelCalls: decisions.length,
    modelRetries: decisions.filter((decision) => decision.iteration.decisions[0] !== decision).length,
    toolCalls: toolCallsOf(run, bill),
    usage: reported.length > 0 ? sumUsage(reported) : null,
    estimatedUsage: sumUsage([
      { ...NO_USAGE, inputTokens: 0, outputTokens: 0 },
      ...bill.calls.map(({ entry }) => entry.usage),
    ]),
    costUsd: bill.costUsd,
    labels: runLabelsOf(run),
    mark: run.annotations?.mark ?? null,
  }
}
