import { setTimeout as delay } from 'node:timers/promises'
import { ConflictError, InputError } from '../../base/input-error'
import { countParts } from '../../cost/count-tokens'
import { priceOf } from '../../cost/prices/price-of'
import type { PersonAnswer } from '../../loop/interventions'
import type { Asked, GivenAnswer, Loop, Sampler } from '../../loop/loop'
import type { Model } from '../../models/model'
import { scriptedModel } from '../../models/scripted/scripted-model'
import type { ModelChoice } from '../../scenario/model'
import { formValue } from '../../tools/mcp/form-answer'
import type { RequestContext } from '../engine'
import { openGate } from '../gate/open-gate'
import { answerHere, type Live } from '../live'
import { relayAnswer } from '../peers/relay-answer'
import { loadRun } from '../runs/runs'
import { checkModel } from './open-scenario'
import { operatorOf } from '../team/caller'

/** A request that nobody answers is then cancelled, so that it does not hold its turn for ever. */
const PATIENCE_MS = 10 * 60_000

async function samplerOf(
  context: RequestContext,
  { hostedTools: _, ...choice }: ModelChoice,
  text = '',
): Promise<Sampler> {
  const gate = await openGate(context)
  checkModel(choice, gate)
  const model = { choice, price: priceOf(choice, Date.now()) }
  // A scenario's script is written for its own messages and tools, and not for a server's.
  if (choice.provider === 'scripted') return { model, call: scriptedModel([], countParts) }
  if (choice.provider === 'human') {
    if (!text.trim()) throw new InputError('You play the model, so write its reply.')
    const raw = { model: 'human' }
    return { model, call: async () => ({ parts: [{ type: 'text', text }], finish: 'stop', usage: null, raw }) }
  }
  const provider = gate.model(choice)
  const call: Model = async (request) => context.redactor.redact(await provider(request)).value
  return { model, call }
}

/** A person's answer as the loop takes it. It throws, and the request stays open, if a form does not fit or a model has no key. */
export async function checkedAnswer(
  context: RequestContext,
  { request, call }: Pick<Asked, 'request' | 'call'>,
  { action, value, model, text }: PersonAnswer,
  via: 'browser' | 'terminal',
): Promise<GivenAnswer> {
  const { setup } = call.iteration.turn
  const answer = { action, by: operatorOf(context, setup.scenario, via) }
  if (action !== 'accept' || request.kind === 'link') return answer
  if (request.kind === 'form') return { ...answer, value: formValue(request.parameters, value) }
  return { ...answer, sampler: await samplerOf(context, model ?? setup.model.choice, text) }
}

/** Keeps a request open until `answerServer` is called for it. */
export const waitForAnswer =
  (live: Live): NonNullable<Loop['ask']> =>
  async (asked) => {
    const answered = new AbortController()
    const given = new Promise<GivenAnswer>((answer) => (live.request = { asked, answer }))
    const unanswered = { action: 'cancel', by: 'nobody, after 10 minutes' } as const
    const late = delay(PATIENCE_MS, unanswered, { signal: AbortSignal.any([asked.signal, answered.signal]) })
    try {
      return await Promise.race([given, late.catch(() => undefined)])
    } finally {
      answered.abort()
      if (live.request?.asked === asked) live.request = undefined
    }
  }

/** Answers what a server asked at event `seq`. Its call goes on at once. */
export async function answerServer(
  context: RequestContext,
  id: string,
  seq: number,
  answer: PersonAnswer,
): Promise<void> {
  const { asked, calls } = await loadRun(context, id)
  const call = asked?.seq === seq && calls.get(asked.call)
  const given = call && (await checkedAnswer(context, { request: asked.request, call }, answer, 'browser'))
  const live = context.live.get(id)
  if (!given || !(live ? answerHere(live, seq, given) : await relayAnswer(context.peers, id, seq, given)))
    throw new ConflictError(
      'That request is not waiting for an answer here. It was answered or withdrawn, or its run is in a terminal.',
    )
}
