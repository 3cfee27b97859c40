import { memoize } from '../../base/memoize'
import { asksOf, CLUES, isEditedForm, offersOf } from '../assembler/continuation'
import type { Exchange } from '../assembler/span-record'
import { callsOf, type Reply } from '../conversation'
import {
  addThread,
  exchangeOf,
  isBusy,
  type LiveCall,
  type LiveReply,
  type LiveRequest,
  type LiveRun,
  type LiveThread,
  newLiveRun,
  type Origin,
} from './live-run'
import { hasTools, isAbout, questionIn } from './relatives'
import { threadAfter, threadAmong, threadInSession } from './place-request'
import { writeReply, writeRequest } from './write-call'

/** With no session id, a side request and its conversation are at most this far apart. */
const NEARBY_MS = 60_000

const awaiting = (request: LiveRequest): Exchange => exchangeOf(request, { role: 'model', parts: [] })
const callIdOf = (reply?: Reply) => reply && callsOf(reply)[0]?.id
const asksOfRequest = memoize((request: LiveRequest) => asksOf(awaiting(request)))

/**
 * The assembler for calls that are seen as they happen. It goes by the same clues, but decides at once and only adds
 * events, so that no run is built twice.
 */
export class LiveAssembler {
  /** In the order that they began. */
  readonly runs = new Set<LiveRun>()
  private readonly offered = new Map<string, LiveThread[]>()

  constructor(
    private readonly origin: Origin,
    private readonly newId: () => string,
  ) {}

  /** What a stored run is found by. */
  linksOf({ threads: [main], session }: LiveRun): string[] {
    return [...this.links(main?.offers ?? []), ...this.sessionLinks(session)]
  }

  sessionLinks = (session?: string): string[] => this.links(session ? [`session ${session}`] : [])

  /** The links of the stored runs that a request may continue. */
  seeks(request: LiveRequest): string[] {
    return [...this.links(asksOfRequest(request).map(({ key }) => key)), ...this.sessionLinks(request.session)]
  }

  add(run: LiveRun): void {
    this.runs.add(run)
    for (const thread of run.threads) this.offer(thread, thread.offers.splice(0))
  }

  remove(run: LiveRun): void {
    this.runs.delete(run)
    for (const thread of run.threads) this.offer(thread, [])
  }

  /** The run that a request would go on with, unless it begins a thread with no session id. */
  runOf = (request: LiveRequest): LiveRun | undefined => this.continued(request)?.run ?? this.runOfSession(request)

  begin(request: LiveRequest): LiveCall {
    const placed = request.overrules?.thread ?? this.threadFor(request)
    const sides = placed ? [] : this.sidesBefore(request)
    const thread = placed ?? addThread(newLiveRun(sides[0]?.id ?? this.newId(), this.origin))
    const { run } = thread
    const call = { request, thread }
    writeRequest(call)
    thread.agentId ??= request.isAside ? undefined : request.agent
    run.session ??= request.session
    run.lone = !placed && !hasTools(request) && sides.length === 0 ? call : undefined
    for (const side of sides) this.takeIn(run, side)
    this.runs.add(run)
    return call
  }

  end(call: LiveCall, reply: LiveReply): void {
    writeReply(call, reply)
    const { thread } = call
    // A failed call does not advance its conversation, so what could continue it before still can.
    // A client may also go on from what it salvaged of the reply, as from one that is not recorded.
    const unread = exchangeOf(call.request, { role: 'model', parts: [], unrecorded: 'content' })
    const kept = reply.error === undefined ? [] : [...thread.offers, ...offersOf(unread)]
    this.offer(thread, [...new Set([...kept, ...(thread.last ? offersOf(thread.last) : [])])])
  }

  private links(keys: string[]): string[] {
    return keys.map((key) => `proxy ${this.origin.launch ?? ''} ${key}`)
  }

  private offer(thread: LiveThread, keys: string[]): void {
    for (const key of thread.offers) {
      const others = this.offered.get(key)?.filter((each) => each !== thread) ?? []
      if (others.length > 0) this.offered.set(key, others)
      else this.offered.delete(key)
    }
    for (const key of keys) this.offered.set(key, [...(this.offered.get(key) ?? []), thread])
    thread.offers = keys
  }

  /** The thread at whose end the request goes on. */
  private continued(request: LiveRequest): LiveThread | undefined {
    const exchange = awaiting(request)
    const asks = asksOfRequest(request)
    const callId = callIdOf(request.messages.findLast((message) => message.role === 'model'))
    const isFree = ({ pending, run, agentId }: LiveThread) =>
      !pending && (run.session ?? request.session) === (request.session ?? run.session) && agentId === request.agent
    for (const clue of CLUES)
      for (const { key } of asks.filter((ask) => ask.clue === clue)) {
        const fitting = (this.offered.get(key) ?? []).filter(
          (each) => isFree(each) && (clue !== 'reply' || (each.last && isEditedForm(each.last, exchange))),
        )
        // An id that is too short to be a key, as a local server's is, still tells apart conversations that are equal so far.
        const found = fitting.findLast(({ last }) => callId && callIdOf(last?.reply) === callId) ?? fitting.at(-1)
        if (found) return found
      }
    return undefined
  }

  private runOfSession({ session }: LiveRequest): LiveRun | undefined {
    return session === undefined ? undefined : [...this.runs].findLast((run) => run.session === session)
  }

  /** The runs that a request which continues none may belong to, the latest first. */
  private runsNear({ session, at }: LiveRequest): LiveRun[] {
    const isNear = (run: LiveRun) =>
      run.session === session && (session !== undefined || at - run.lastAt < NEARBY_MS || run.threads.some(isBusy))
    return [...this.runs].filter(isNear).toReversed()
  }

  /** Undefined if it begins a run. */
  private threadFor(request: LiveRequest): LiveThread | undefined {
    const continued = this.continued(request)
    if (continued) return threadAfter(request, continued)
    const near = this.runsNear(request)
    return request.session === undefined ? threadAmong(request, near) : near[0] && threadInSession(request, near[0])
  }

  /** The side requests that went ahead of a conversation's first, as one that picks its model does. One of each kind. */
  private sidesBefore(request: LiveRequest): LiveRun[] {
    if (!hasTools(request)) return []
    const question = questionIn(request.messages)
    const sides = this.runsNear(request).filter(
      ({ lone, session }) => lone && (session ?? isAbout(lone.request, question)),
    )
    return [...new Map(sides.map((run) => [run.threads[0]?.draft.wanted.system.text, run])).values()].toReversed()
  }

  private takeIn(run: LiveRun, side: LiveRun): void {
    const call = side.lone
    if (!call) return
    this.remove(side)
    run.replaces.push(side.id)
    call.thread = addThread(run)
    writeRequest(call)
    if (call.reply) this.end(call, call.reply)
  }
}
