import { textOf } from '../base/content'
import { countParts, countTokens } from '../cost/count-tokens'
import { modelName } from '../scenario/model'
import type { SampledReply } from '../tools/tool'
import { contextOf } from '../trace/context'
import type { StopReason } from '../trace/events'
import type { Call, Turn } from '../trace/run'
import type { Sampling } from '../trace/server-message'
import { planDecision } from './caps'
import { endDecision } from './decide'
import { type Loop, record, type Sampler } from './loop'

const STOPS = { stop: 'answered', length: 'truncated', refusal: 'refused' } as const

/** A turn on the call's own thread whose context is the server's messages, and nothing of the conversation. */
function openTurn(loop: Loop, call: Call, { system, messages }: Sampling, { model }: Sampler): Turn {
  const change = { system: { text: system, tokens: countTokens(system) }, allowlist: [], model, cheaper: null }
  record(loop, call.iteration.turn.thread, { type: 'setup-changed', thread: call.id, change })
  const { thread } = call
  const opening = messages.findLast(({ role }) => role === 'user')
  if (!thread || !opening) throw new Error('A sampling request has no thread or no message.')

  record(loop, thread, { type: 'turn-started', content: opening.content, tokens: countParts(opening.content) })
  const edits = thread.items.map(({ seq }) => ({ item: seq, to: null }))
  if (edits.length > 0) record(loop, thread, { type: 'context-edited', edits })
  for (const message of messages) {
    const { role, content } = message
    const parts = [{ type: 'text' as const, text: textOf(content) }]
    const as = role === 'user' ? { kind: role } : { kind: 'model' as const, parts }
    if (message === opening) record(loop, thread, { type: 'context-packed', memories: null })
    else record(loop, thread, { type: 'context-added', as, content, tokens: countParts(content) })
  }
  const turn = thread.turns.at(-1)
  if (!turn) throw new Error('A started turn is missing from its thread.')
  return turn
}

/** One model call for a server, within the turn's caps. It is billed as a sub-agent of the call is. */
export async function sample(loop: Loop, call: Call, request: Sampling, sampler: Sampler): Promise<SampledReply> {
  const turn = openTurn(loop, call, request, sampler)
  const { thread } = turn
  const fail = (reason: StopReason, message: string): never => {
    record(loop, thread, { type: 'turn-stopped', reason, message })
    throw new Error(`The model gave no reply (${reason}).`)
  }
  const plan = planDecision(turn)
  if ('reason' in plan) return fail(plan.reason, plan.message)

  const maxOutputTokens = Math.min(request.maxTokens, plan.maxOutputTokens ?? Infinity)
  record(loop, thread, { type: 'model-started', estimatedInput: plan.estimatedInput, maxOutputTokens })
  const decision = turn.iterations.at(-1)?.decisions.at(-1)
  if (!decision) throw new Error('A started model call is missing from its run.')
  await loop.save()
  const { signal } = loop
  const asked = { context: contextOf(decision), maxOutputTokens, isLimitFirm: true, signal, onDelta() {} }
  const { ended } = endDecision(loop, decision, await sampler.call(asked))
  if (ended?.type !== 'model-replied') return fail('model-error', ended?.error.message ?? '')

  record(loop, thread, { type: 'turn-stopped', reason: STOPS[ended.finish] })
  await loop.save()
  return { parts: ended.parts, finish: ended.finish, model: modelName(sampler.model.choice) }
}
