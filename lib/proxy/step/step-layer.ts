import { preview } from '../../base/format'
import { callsOf, type Reply as ModelReply } from '../../import/conversation'
import type { Hold, HoldDetail, ProxyBreakpoints, Release } from '../../trace/hold'
import { isCompaction } from '../model-request'
import type { Layer, ModelRequest, Reply, Send } from '../send'
import { stopWith } from '../spending'
import type { EditLog } from '../wires/edit-log'
import { keepEdit, withKeptEdits } from '../wires/edit-observations'
import { FORMATS } from '../wires/formats'
import { catalogOf, modelOf } from '../wires/setup'
import { keepUnsentReply, withUnsentReplies } from '../wires/unsent-reply'
import { writeReply } from '../wires/write-reply'
import { HeldClient } from './held-client'
import { detailOf, isFailure, newObservations, shortened } from './hold-detail'
import { modelReplyOf } from './read-exchange'
import type { Session } from './session'

export interface StepOptions {
  session: Session
  log: EditLog
  /** The stored run that a request continues, or has been recorded in. */
  runOf: (request: ModelRequest) => Promise<string | undefined>
  /** Removes secrets, the request's key among them. */
  redact: (detail: HoldDetail, request: ModelRequest) => HoldDetail
  /** How long a hold outlasts its client. The official SDKs try again within 8 seconds. */
  retryMs?: number
}

function breakpointAtRequest({ onError }: ProxyBreakpoints, request: ModelRequest): string | undefined {
  const failed = onError && newObservations(request).find(isFailure)
  return failed ? `${failed.name || 'A tool'} returned an error.` : undefined
}

function breakpointAtReply({ tools, onError }: ProxyBreakpoints, reply: ModelReply): string | undefined {
  if (reply.error !== undefined) return onError ? 'The provider returned an error.' : undefined
  const call = callsOf(reply).find(({ name }) => tools.includes(name))
  return call && `The model asks for ${call.name}.`
}

/** The reply with all of its bytes. If its connection broke, the client's will too. */
async function readWhole(reply: Reply): Promise<{ whole: Reply; chunks: Buffer[] }> {
  const chunks: Buffer[] = []
  try {
    for await (const chunk of reply.body) chunks.push(chunk)
    return { whole: { ...reply, body: chunks }, chunks }
  } catch (error) {
    function* broken() {
      yield* chunks
      throw error
    }
    return { whole: { ...reply, body: broken() }, chunks }
  }
}

/** Holds exchanges for a person: before the request goes up, and before the reply goes down. */
export function stepLayer({ session, log, runOf, redact, retryMs = 15_000 }: StepOptions): Layer {
  const underWay = new Map<HeldClient, Promise<Reply>>()
  let holds = 0
  const edited = async (given: ModelRequest) => withUnsentReplies(await withKeptEdits({ ...given, holds }, log), log)

  /** What the person gave in the model's place, if anything. */
  async function instead(next: Send, request: ModelRequest, { action, reply }: Release): Promise<Reply | undefined> {
    if (action === 'stop') return stopWith(next, request, { reason: 'cancelled', message: 'You stopped it.' })
    if (!reply) return undefined
    const custom = new Set(catalogOf(request.json() ?? {}).flatMap((tool) => (tool.custom ? tool.name : [])))
    const calls = reply.calls.map((call) => ({ ...call, custom: custom.has(call.name) }))
    const body = FORMATS[request.wire].replyOf({ text: reply.text, calls }, modelOf(request))
    await keepUnsentReply(log, request, body)
    return next({ ...request, answer: writeReply(request, body) })
  }

  async function exchange(next: Send, given: ModelRequest, client: HeldClient): Promise<Reply> {
    let request = await edited(given)
    async function hold(stage: Hold['stage'], breakpoint?: string, reply?: ModelReply): Promise<Release> {
      client.signal.throwIfAborted()
      const detail = shortened(redact(detailOf(request, reply), request))
      const title = preview(detail.items.findLast(({ label }) => label === 'User')?.text ?? '', 80)
      const about = { stage, breakpoint, title, model: preview(modelOf(request), 80), run: await runOf(request) }
      return session.hold(about, detail, client).finally(() => holds++)
    }

    const before = await session.breakpoints()
    const early = breakpointAtRequest(before, request)
    if (before.step || early) {
      const release = await hold('request', early)
      const sent = newObservations(request)
      const own = newObservations(given)
      for (const { index, text } of release.edits) {
        const observation = own[sent.findIndex((each) => each.index === index)]
        if (observation) await keepEdit(log, observation, text)
      }
      request = await edited(given)
      const written = await instead(next, request, release)
      if (written) return written
    }

    const reply = await next(request)
    void runOf(request).then(session.follow)
    const after = await session.breakpoints()
    if (!after.step && (reply.status < 400 ? after.tools.length === 0 : !after.onError)) return reply
    // An agent may act on a call before its stream has ended, so none of a reply that may be held is passed on.
    const { whole, chunks } = await readWhole(reply)
    const said = modelReplyOf(reply, chunks)
    const late = breakpointAtReply(after, said)
    if (!after.step && !late) return whole
    return (await instead(next, { ...request, overrules: true }, await hold('reply', late, said))) ?? whole
  }

  return (next) => (request) => {
    if (!request.json()) return next(request)
    if (isCompaction(request)) return edited(request).then(next)
    for (const [client, reply] of underWay) if (client.isRetry(request)) return client.attach(request, reply)
    const client = new HeldClient(request, retryMs)
    const reply = exchange(next, { ...request, signal: client.signal }, client).finally(() => underWay.delete(client))
    underWay.set(client, reply)
    return client.attach(request, reply)
  }
}
