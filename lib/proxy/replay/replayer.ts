import { finished } from 'node:stream/promises'
import { plural } from '../../base/format'
import { messageOf } from '../../base/input-error'
import type { Redactor } from '../../redaction/secrets'
import { errorReply } from '../respond'
import type { ModelRequest, OtherRequest, Reply, Send } from '../send'
import { finalError } from '../wires/write-reply'
import { fingerprinting } from './capture'
import { comparerOf } from './comparer'
import { type Difference, lastWordsOf, partDifference } from './difference'
import { type Expected, findCall, isAbandoned, nearestCall } from './match'
import { partsOf } from './parts'
import { plainReply, replyTo } from './recorded-reply'
import { type RecordedOther, type Recording, routeOf } from './recording'
import { type Sent, sentOf } from './sent'
import { spellingsOf, wholeTexts } from './varies'

/** A shorter value, such as a small number, may stand in a reply by chance. */
const SHORTEST_CARRIED = 8

export interface ReplayerOptions {
  /** Where the command runs now. */
  folders: NonNullable<Recording['folders']>
  redactor: Redactor
  onDifference?: () => void
}

export interface Outcome {
  /** How many calls were served. */
  calls: number
  recordedCalls: number
  difference: Difference | null
  /** Sentences on requests that were no model calls, and were not as recorded. */
  notes: string[]
}

/** Stands in for the provider. From the first difference on, it answers every call with an error that is not retried. */
export function startReplayer(recording: Recording, { folders, redactor, onDifference }: ReplayerOptions) {
  const then = recording.folders ?? folders
  const comparer = comparerOf(recording.varies, [then, folders].flatMap(Object.values<string>), redactor)
  const calls = recording.calls.map((call, index): Expected => ({ ...call, number: index + 1, served: false }))
  const served = () => calls.filter((call) => call.served).length
  let difference: Difference | null = null

  /** From a recorded value to this run's, so that a reply which quotes a new id or a path still works. */
  const carried = new Map<string, string>()
  const carry = (from: string[], to: string[]) => {
    for (const [index, value] of from.entries()) if (to[index] && to[index] !== value) carried.set(value, to[index])
  }
  carry(spellingsOf(then.home), spellingsOf(folders.home))
  carry(spellingsOf(then.working), spellingsOf(folders.working))

  function carriedReply({ reply, sent }: Expected, request: Sent): Expected['reply'] {
    const parts = partsOf(sent)
    for (const [key, { text }] of partsOf(request)) {
      const recorded = parts.get(key)?.text ?? text
      if (recorded === text) continue
      const [from, to] = [comparer.masked(recorded).values, comparer.masked(text).values]
      if (from.length === to.length)
        carry(
          from,
          to.map((value, at) => ((from[at] ?? '').length < SHORTEST_CARRIED ? '' : value)),
        )
    }
    if (carried.size === 0) return reply
    const pattern = wholeTexts(carried.keys())
    const replaced = (key: string, value: unknown) =>
      typeof value === 'string' && key !== 'id' ? value.replace(pattern, (old) => carried.get(old) ?? old) : value
    return JSON.parse(JSON.stringify(reply, replaced))
  }

  function answer(request: ModelRequest): Reply | Difference {
    const number = served() + 1
    const sent = sentOf(request)
    if (!sent) throw new Error('its body is not JSON.')
    const call = findCall(calls, sent, comparer)
    if (call && call.wire !== request.wire) {
      const message = `Call ${call.number} goes to another API.`
      return { kind: 'request', call: call.number, message, diff: `- ${call.wire}\n+ ${request.wire}` }
    }
    if (call) {
      call.served = true
      return replyTo(request, carriedReply(call, sent))
    }
    const nearest = nearestCall(calls, sent, comparer)
    if (nearest) return partDifference(nearest.call.number, nearest.recorded, nearest.sent, comparer)
    const message = `Call ${number} is one that the recording, of ${plural(calls.length, 'call')}, does not have.`
    return { kind: 'extra-call', call: number, message, diff: lastWordsOf(sent, '+', comparer) }
  }

  const send: Send = async (request) => {
    if (!difference) {
      try {
        const answered = answer(request)
        if ('status' in answered) return answered
        difference = answered
      } catch (error) {
        const call = served() + 1
        difference = {
          kind: 'request',
          call,
          message: `Call ${call} cannot be compared: ${messageOf(error)}`,
          diff: '',
        }
      }
      onDifference?.()
    }
    return finalError(request.wire, `Turnscope's replay stopped. ${difference.message}`)
  }

  const used = new Set<RecordedOther>()
  const notes = new Set<string>()
  async function sendOther(request: OtherRequest): Promise<Reply> {
    const fingerprintNow = fingerprinting(request.body)
    await finished(request.body)
    const [route, fingerprint] = [routeOf(request), fingerprintNow()]
    const alike = recording.others.filter((other) => other.route === route)
    const same = alike.filter((other) => other.fingerprint === fingerprint)
    const among = same.length > 0 ? same : alike
    const other = among.find((each) => !used.has(each)) ?? among.at(-1)
    if (!other) {
      if (request.method !== 'HEAD') notes.add(`The recording has no reply to ${route}, so it was given a 404.`)
      return errorReply(404, `the recording has no reply to ${route}.`)
    }
    if (same.length === 0) notes.add(`${route} was not as recorded, and was given the next recorded reply.`)
    used.add(other)
    return plainReply(other.reply)
  }

  function outcome(): Outcome {
    const missing = calls.filter((call) => !call.served && !isAbandoned(call))
    const [first] = missing
    if (first && !difference) {
      const message = `The command ended after ${plural(served(), 'call')} of ${calls.length}, without making call ${first.number}.`
      difference = { kind: 'missing-call', call: first.number, message, diff: lastWordsOf(first.sent, '-', comparer) }
    }
    return { calls: served(), recordedCalls: calls.length, difference, notes: [...notes] }
  }
  return { send, sendOther, outcome }
}
