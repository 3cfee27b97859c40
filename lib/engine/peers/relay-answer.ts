import type { GivenAnswer } from '../../loop/loop'
import type { Model, ModelResult } from '../../models/model'
import { newId } from '../lease'
import type { Questions } from './messages'
import type { Peers } from './peers'

// A person may answer a server's request through a process that does not run its turn. If they allow sampling, the model is
// called by the process that they answered through, so that their key stays there.

/** How long a model is kept ready for the process that runs the turn. */
const READY_MS = 30_000

const LOST: ModelResult = {
  parts: [],
  usage: null,
  raw: {},
  error: { kind: 'stopped', message: 'The call ended before the reply arrived.', retryable: false },
}

/** Hands an answer to the process whose turn waits for it. Undefined if there is none. */
export function relayAnswer(peers: Peers, id: string, seq: number, { sampler, ...answer }: GivenAnswer) {
  const ticket = newId()
  if (sampler) {
    const forget = peers.answer('sample', (asked, signal) => {
      if (asked.ticket !== ticket) return undefined
      forget()
      return sampler.call({ ...asked.request, signal, onDelta() {} })
    })
    setTimeout(forget, READY_MS).unref()
  }
  return peers.ask('answer', { id, seq, answer, sampler: sampler && { model: sampler.model, ticket } })
}

/** A relayed answer as the loop takes it. */
export function relayedAnswer(peers: Peers, { answer, sampler }: Questions['answer']['body']): GivenAnswer {
  if (!sampler) return answer
  const call: Model = async ({ signal, onDelta: _, ...request }) =>
    (await peers.ask('sample', { ticket: sampler.ticket, request }, signal)) ?? LOST
  return { ...answer, sampler: { model: sampler.model, call } }
}
