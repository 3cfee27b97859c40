import { priceCall } from '../../cost/prices/price-call'
import { textOf } from '../../base/content'
import { labelsFrom } from '../../trace/labels/labels'
import { addRequest, addToHistory, contentKeyOf } from '../assembler/history'
import { runStartedOf } from '../build/build-run'
import { estimateUsage } from '../build/estimates'
import { addFingerprints } from '../build/fingerprints'
import { startAttempt } from '../build/replies'
import { emit, modelNamed, recordSetup } from '../build/thread'
import { addEntry, endTurn, openThread } from '../build/turns'
import { callsOf, dropping, type Entry, type Message } from '../conversation'
import { exchangeOf, type LiveCall, type LiveReply, type LiveThread, waitingCalls } from './live-run'

/** Of several messages in the user's role, a person wrote the last one that is not a program's tagged note. */
function markInjected(entries: Entry[]): void {
  const said = entries.flatMap((entry) => (entry.role === 'user' && !entry.copied ? entry : []))
  const typed = said.findLast(({ content }) => !/^\s*<[\w-]+[\s>]/.test(textOf(content))) ?? said.at(-1)
  for (const message of said) message.injected = message !== typed
}

const areSame = (a: Message[], b: Message[] = []) =>
  a.length === b.length &&
  a.every((each, at) => each === b[at] || (b[at] && contentKeyOf(each) === contentKeyOf(b[at])))

/** Makes a new thread begin with the context that `main` has now, so that it is not stored again. */
export function branchFrom(thread: LiveThread, main: LiveThread): void {
  const { wanted, recorded, items } = main.draft
  Object.assign(thread, { context: [...main.context], setup: main.setup })
  Object.assign(thread.draft, { wanted: { ...wanted }, recorded, items: [...items] })
}

/** The agent never got the thread's last reply, so it leaves the context. Its call is still billed. */
function dropReply({ context, entries, last }: LiveThread, at: number): void {
  if (last?.reply.error === undefined) entries.push({ role: 'edit', at, changes: dropping(context.splice(-1)) })
}

/** Records what is new in a request, and that its model call has begun. */
export function writeRequest(call: LiveCall): void {
  const { request, thread } = call
  const { run, draft, last } = thread
  const { events } = run.draft
  const known = events.length
  const isBranch = draft.state === 'new' && thread.context.length > 0
  const isRetry = last?.reply.error !== undefined && areSame(request.messages, last.context)
  if (request.overrules && !request.stop) dropReply(thread, request.at)
  const messages = isRetry || request.overrules ? [] : request.messages.map((message) => withResult(message, call))
  addRequest(thread, { ...request, messages }, request.at)
  const entries = thread.entries.splice(0)
  markInjected(entries)
  timeResult(entries, call)
  if (isBranch) {
    const opener = entries.find(({ role }) => role !== 'setup')
    if (opener?.role === 'user') Object.assign(opener, { continues: true, injected: false })
    else entries.unshift({ role: 'user', content: [], continues: true, at: request.at })
  }

  draft.wanted.model = modelNamed(run.draft, request.model, request.at, /\/responses(\/compact)?\/?$/.test(request.url))
  for (const entry of entries) addEntry(draft, entry)
  openThread(draft)
  if (thread.isStopped && !events.slice(known).some(({ type }) => type === 'turn-started'))
    emit(draft, { type: 'turn-resumed' }, request.at)
  if (request.stop) recordSetup(draft, request.at)
  else {
    const { seq } = startAttempt(draft, request.at)
    for (const line of run.packRequest(seq, request.url, request.pieces)) run.requestLines.push(line)
  }
  Object.assign(thread, { pending: call, isStopped: false, holds: request.holds })
  run.lastAt = Date.now()

  if (events[0]?.type === 'run-started') return
  const { launch, service, labels } = run.origin
  const all = labelsFrom([...Object.entries(request.labels ?? {}), ...Object.entries(labels ?? {})])
  events[0] = runStartedOf(draft, request.at, { service, launch, labels: all, unrecorded: [], notes: [] })
}

function withResult(message: Message, { request }: LiveCall): Message {
  const replaced = request.replaced?.get(message)
  return replaced ? { ...message, ...replaced } : message
}

/** The proxy does not see tools run. A reply's only call lasts until the request with its result, unless a hold lay between. */
function timeResult(entries: Entry[], { request, thread }: LiveCall): void {
  const startedAt = waitingCalls(thread)[0]?.part.at
  const result = entries.findLast(({ role }) => role === 'tool')
  if (result && startedAt && request.holds === thread.holds) result.at = Math.max(request.at, startedAt)
}

/** Records how a model call ended, with its price, and ends the turn if nothing is due after it. */
export function writeReply(call: LiveCall, given: LiveReply): void {
  const { request, thread } = call
  const { run, draft } = thread
  const { raw, ...reply } = { ...given, tier: given.tier ?? request.tier }
  const [only, second] = callsOf(reply)
  if (only && !second) only.at = reply.at
  addEntry(draft, request.stop ? { role: 'stop', at: request.at, ...request.stop } : addToHistory(thread, reply))
  thread.entries.length = 0

  const attempts = run.draft.attempts.splice(0)
  if (!reply.edited) estimateUsage(attempts, undefined)
  addFingerprints(attempts, { assembled: true })
  for (const attempt of attempts) {
    const { started, ended, model } = attempt
    // A deployment or a router answers with the name of the model that served, which is the one that is billed.
    const served = modelNamed(run.draft, reply.model ?? '', request.at, false)
    const priced = priceCall({ started, ended, model: served.price ? served : model }, request.at)
    const isOther = served.price && JSON.stringify(served.price) !== JSON.stringify(model.price)
    Object.assign(ended, isOther && { price: served.price }, priced, { raw: { ...ended.raw, ...raw }, proxied: true })
    if (reply.edited) Object.assign(ended, { edited: true, fingerprint: undefined })
  }

  Object.assign(thread, { pending: undefined, last: exchangeOf(request, reply), isStopped: Boolean(draft.ending) })
  endTurn(draft)
  call.reply = given
  run.lastAt = Date.now()
}
