import { preview } from '../base/format'
import { groupBy } from '../base/sum'
import { argumentLine } from '../trace/words/main-argument'
import { messageText } from '../trace/words/message-text'
import type { Call, Run, Thread } from '../trace/run'
import { rootTurn, stepOfCall, stepOfTurn } from '../trace/step'
import { threadOf } from './agents'
import type { Bill } from './bill'
import { type Amount, type CallBill, type Kind, KIND_LABELS, KINDS, totalOf } from './call-bill'
import { splitCalls } from './split-calls'
import { atOnce } from './steps'

/** One box of a flame graph. Its cost is what is known, and is counted where it was paid. */
export interface FlamePart extends Amount {
  /** Unique among the parts beside it. */
  key: string
  kind: Kind | 'run' | 'turn' | 'agent'
  name: string
  /** The step that stands for it. */
  step?: string
  /** They add up to it, the costliest first. A long run has many, so they are worked out only when asked for. */
  parts: () => FlamePart[]
}

const costliestFirst = (a: Amount, b: Amount) => (b.costUsd ?? 0) - (a.costUsd ?? 0) || b.tokens - a.tokens

function lazily(partsOf: () => FlamePart[]): () => FlamePart[] {
  let parts: FlamePart[] | undefined
  return () =>
    (parts ??= partsOf()
      .filter(({ tokens, costUsd }) => tokens > 0 || costUsd)
      .toSorted(costliestFirst))
}

/** The model's output has lost its tool calls to their tools. */
const LABELS = { ...KIND_LABELS, output: 'Text and reasoning', model: 'Text and reasoning, sent back' }

const NO_PARTS = () => []
const argumentOf = ({ requestedArgs, request }: Call) => argumentLine(requestedArgs, request.rawArgs)

/** The sub-agent of `thread` that `inner` is or is inside, or else `thread` itself. */
const agentOf = (thread: Thread, inner: Thread): Thread =>
  inner === thread || !inner.within || inner.within.thread === thread ? inner : agentOf(thread, inner.within.thread)

/** A run's bill by turn, then by sub-agent, then by tool and call. A run of one turn leaves that level out. */
export function flameOf(run: Run, bill: Bill): FlamePart {
  const zero = bill.knownUsd === null ? null : 0
  const callsBySeq = new Map(bill.observations.map(({ seq, call }) => [seq, call]))
  const spentOn = (calls: CallBill[]) =>
    totalOf(
      calls.map(({ tokens, knownUsd }) => ({ tokens, costUsd: knownUsd })),
      zero,
    )

  /** What one thread's own model calls paid for: each tool's arguments and observations, and the other kinds. */
  function ownParts(calls: [CallBill, ...CallBill[]]): FlamePart[] {
    const { withoutArguments: kinds, bySeq, byCall } = atOnce(splitCalls(calls, zero))
    const paid = [
      ...[...bySeq].map(([seq, amount]) => ({ call: callsBySeq.get(seq), key: String(seq), amount })),
      ...[...byCall].map(([id, amount]) => ({ call: run.calls.get(id), key: id, amount })),
    ]
    const amountOf = (some: typeof paid) =>
      totalOf(
        some.map(({ amount }) => amount),
        zero,
      )
    const tools = groupBy(paid, ({ call }) => call?.request.name ?? 'Earlier calls')
    const toolParts = [...tools].map(([name, ofTool]): FlamePart => {
      const parts = lazily(() =>
        [...groupBy(ofTool, ({ call, key }) => call?.id ?? key)].map(([key, ofCall]) => {
          const [{ call }] = ofCall
          const kind = call?.observed && call.observed.outcome !== 'ok' ? 'error' : 'observation'
          const shown = { name: (call && argumentOf(call)) || name, step: call && stepOfCall(call) }
          return { key, kind, ...shown, ...amountOf(ofCall), parts: NO_PARTS }
        }),
      )
      return { key: `tool ${name}`, kind: 'observation', name, ...amountOf(ofTool), parts }
    })
    const kindParts = KINDS.filter((kind) => kind !== 'observation' && kind !== 'error').map((kind): FlamePart => {
      const most = calls.reduce((a, b) => (costliestFirst(a.kinds[kind], b.kinds[kind]) > 0 ? b : a))
      return { key: kind, kind, name: LABELS[kind], step: String(most.seq), ...kinds[kind], parts: NO_PARTS }
    })
    return [...toolParts, ...kindParts]
  }

  const partsOf = (thread: Thread, calls: CallBill[]): FlamePart[] =>
    [...groupBy(calls, (call) => agentOf(thread, threadOf(call)))].flatMap(([agent, paid]) => {
      if (agent === thread) return ownParts(paid)
      const { parent } = agent
      const name = parent
        ? [parent.request.name, argumentOf(parent)].filter(Boolean).join(' · ')
        : 'Sub-agent, caller not recorded'
      const step = parent ? stepOfCall(parent) : String(paid[0].seq)
      return { key: step, kind: 'agent', name, step, ...spentOn(paid), parts: lazily(() => partsOf(agent, paid)) }
    })

  function turnParts(): FlamePart[] {
    const byTurn = groupBy(bill.calls, ({ entry }) => rootTurn(entry.decision.iteration.turn))
    return run.main.turns.map((turn, index) => {
      const paid = byTurn.get(turn) ?? []
      const name = `Turn ${index + 1} · ${preview(messageText(turn.started.content))}`
      const parts = lazily(() => partsOf(run.main, paid))
      return { key: String(index), kind: 'turn', name, step: stepOfTurn(turn), ...spentOn(paid), parts }
    })
  }

  const parts = lazily(() => (run.main.turns.length > 1 ? turnParts() : partsOf(run.main, bill.calls)))
  return { key: 'run', kind: 'run', name: 'Whole run', ...spentOn(bill.calls), parts }
}

/** The step that a part stands for, or else that of its costliest part. */
export function stepOfPart({ step, parts }: FlamePart): string | undefined {
  const first = step === undefined ? parts()[0] : undefined
  return first ? stepOfPart(first) : step
}
