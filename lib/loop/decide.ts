import { countParts } from '../cost/count-tokens'
import { priceCall } from '../cost/prices/price-call'
import { guardStream } from '../guards/guard-stream'
import { type Delta, type ModelResult, retryDelay } from '../models/model'
import { contextOf } from '../trace/context'
import type { ModelError, ReplyPart } from '../trace/reply'
import type { Decision, Turn } from '../trace/run'
import { planDecision } from './caps'
import { sleep } from './clock'
import { stopForCap } from './conclude'
import { type Loop, record, withoutSecrets } from './loop'

/** One attempt at one model call, if the budgets allow it. */
export async function decide(loop: Loop, turn: Turn): Promise<void> {
  const plan = planDecision(turn)
  if ('reason' in plan) return stopForCap(loop, turn, plan)
  record(loop, turn.thread, { type: 'model-started', ...plan })
  if (((plan.cheaper && turn.setup.cheaper) || turn.setup.model).choice.provider === 'human')
    return record(loop, turn.thread, { type: 'turn-paused', waitsFor: 'reply' })
  await loop.save()

  const decision = loop.run.decisions.at(-1)
  if (!decision) throw new Error('A started model call is missing from its run.')
  const guards = { text: guardStream(turn, loop.redactor.keys()), reasoning: guardStream(turn, loop.redactor.keys()) }
  const onDelta = ({ kind, text }: Delta) => loop.onDelta(decision.started.seq, { kind, text: guards[kind](text) })
  const request = { context: contextOf(decision), maxOutputTokens: plan.maxOutputTokens, signal: loop.signal, onDelta }
  const { ended } = endDecision(loop, decision, await loop.model(decision.model.choice)(request))

  if (ended?.type !== 'model-failed' || ended.retryInMs === undefined) return
  await loop.save()
  await sleep(loop, ended.retryInMs)
}

/** The model's last failure, if it will not be retried. */
export function finalFailure({ iterations, modelFailures }: Turn): ModelError | undefined {
  const ended = iterations.at(-1)?.decisions.at(-1)?.ended
  return modelFailures > 0 && ended?.type === 'model-failed' && ended.retryInMs === undefined ? ended.error : undefined
}

/** Signatures cover the text they came with, so all are dropped from a reply that was redacted. */
export function cleanParts(
  loop: Pick<Loop, 'redactor'>,
  { thread }: Turn,
  received: ReplyPart[],
): { parts: ReplyPart[]; removed: string[] } {
  const cleaned = received.map((part) => withoutSecrets(loop, thread, part))
  const removed = cleaned.flatMap((part) => part.removed ?? [])
  if (removed.length === 0) return { parts: received, removed }
  const parts = cleaned.map(({ value, removed: lost }): ReplyPart => {
    const unsigned = { ...value, meta: undefined }
    return unsigned.type === 'call' && lost ? { ...unsigned, damage: unsigned.damage ?? 'secret' } : unsigned
  })
  return { parts, removed }
}

export function endDecision(loop: Loop, decision: Decision, given: ModelResult): Decision {
  const { parts: received, chargedUsd, ...rest } = given
  const { turn } = decision.iteration
  const { parts, removed: fromParts } = cleanParts(loop, turn, received)
  const { value: result, removed: fromRest = [] } = withoutSecrets(loop, turn.thread, rest)
  const removed = [...fromParts, ...fromRest]
  const outcome =
    'error' in result
      ? { type: 'model-failed' as const, ...result, retryInMs: retryDelay(result.error, turn.modelFailures) }
      : { type: 'model-replied' as const, ...result }
  const charge = chargedUsd === undefined ? { costUsd: null } : { costUsd: chargedUsd, charged: true as const }
  const ended = {
    tokens: countParts(parts),
    removed: removed.length > 0 ? removed : undefined,
    parts,
    ...outcome,
    ...charge,
  }
  const { started, model } = decision
  record(loop, turn.thread, { ...ended, ...priceCall({ started, ended, model }, started.at ?? loop.clock.now()) })
  return decision
}
