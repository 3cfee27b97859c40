import { finished } from 'node:stream/promises'
import { plural } from '../../base/format'
import { messageOf } from '../../base/input-error'
import type { Redactor } from '../../redaction/secrets'
import { errorReply } from '../respond'
import type { ModelRequest, OtherRequest, Reply, Send, Wire } from '../send'
import { finalError } from '../wires/write-reply'
import { watchBody } from './capture'
import { comparerOf } from './comparer'
import { type Difference, lastWordsOf, partDifference } from './difference'
import { type Expected, findCall, isAbandoned, nearestCall } from './match'
import { type Part, partsOf } from './parts'
import { plainReply, replyTo } from './recorded-reply'
import type { RecordedOther, Recording } from './recording'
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
      const from = comparer.masked(recorded).values
      const to = comparer.masked(text).values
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

  function stopAt(found: Difference, wire: Wire): Reply {
    if (!difference) onDifference?.()
    difference ??= found
    return finalError(wire, `Turnscope's replay stopped. ${difference.message}`)
  }

  const send: Send = async (request) => {
    try {
      const answered = difference ?? answer(request)
      return 'status' in answered ? answered : stopAt(answered, request.wire)
    } catch (error) {
      const call = served() + 1
      const message = `Call ${call} cannot be compared: ${messageOf(error)}`
      return stopAt({ kind: 'request', call, message, diff: '' }, request.wire)
    }
  }

  const used = new Set<RecordedOther>()
  const notes = new Set<string>()
  async function sendOther(request: OtherRequest): Promise<Reply> {
    const watched = watchBody(request)
    await finished(request.body)
    const { route, fingerprint, sent } = watched()
    const partOf = (text?: string): Part | undefined =>
      text === undefined ? undefined : { kind: 'prompt', place: route, text }
    const alike = recording.others.filter((other) => other.route === route)
    const identical = alike.filter((other) => other.fingerprint === fingerprint)
    const same =
      identical.length > 0 ? identical : alike.filter((other) => comparer.isSame(partOf(other.sent), partOf(sent)))
    const among = same.length > 0 ? same : alike
    const other = among.find((each) => !used.has(each)) ?? among.at(-1)
    if (!other) {
      if (request.method !== 'HEAD') notes.add(`The recording has no reply to ${route}, so it was given a 404.`)
      return errorReply(404, `the recording has no reply to ${route}.`)
    }
    // Another text's embedding would lead the agent down the recorded path, and so hide the change.
    if (same.length === 0 && other.sent !== undefined) {
      const found = partDifference(served() + 1, partOf(other.sent), partOf(sent), comparer)
      return stopAt({ ...found, kind: 'request', message: `Before call ${found.call}, ${route} differs.` }, 'chat')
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
