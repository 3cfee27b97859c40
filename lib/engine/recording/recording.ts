import { ConflictError } from '../../base/input-error'
import { pause } from '../../base/pause'
import { LiveAssembler } from '../../import/live/live-assembler'
import type { LiveCall, LiveReply, LiveRequest, LiveRun, Origin } from '../../import/live/live-run'
import { resumeRun } from '../../import/live/resume'
import type { Draft } from '../../store/recording-store'
import { foldEvents } from '../../trace/fold'
import type { Run } from '../../trace/run'
import type { Engine } from '../engine'
import { LEASE_MS, newId, RENEW_MS } from '../lease'
import { announce } from '../peers/running'
import { interruptCalls } from './close-recording'
import { foldOf, isRunning, requestLinesOf, saveRun, type StoredRun } from './stored-run'

/** A run leaves memory when it has been idle this long, or is not among the latest. It is read back if it goes on. */
const KEPT = { ms: 900_000, runs: 1000 }
/** One run that cannot be stored holds up no other. When this many cannot, it is the store that fails. */
const MOST_FAILURES = 5

/** Finds the runs of one launch. */
export const launchLink = (launch: string): string => `launch ${launch}`

/** The runs of one proxy, in memory and in the store. Its methods must be called one at a time. */
export class Recording {
  /** Of a launch's stored runs, in the order that they began. */
  readonly ids = new Set<string>()
  private readonly assembler: LiveAssembler
  private readonly states = new WeakMap<LiveRun, StoredRun>()
  private renewedAt = 0

  constructor(
    private readonly engine: Engine,
    private readonly origin: Origin,
  ) {
    this.assembler = new LiveAssembler(origin, newId)
  }

  /** The runs in memory, whether the store has taken them or not. */
  runs = (): { id: string; run: Run }[] =>
    Array.from(this.assembler.runs, (live) => ({ id: live.id, run: foldOf(live, this.stateOf(live)) }))

  /** The run that a request continues, which is read back from the store if need be. */
  async runOf(request: LiveRequest): Promise<LiveRun | undefined> {
    const known = this.assembler.runOf(request)
    if (known && (await this.isCurrent(known))) return known
    if (known) this.assembler.remove(known)
    const held = new Set(Array.from(this.assembler.runs, ({ id }) => id))
    for (const id of await this.engine.store.linked(this.assembler.seeks(request), 2)) {
      const resumed = held.has(id) ? undefined : await this.resume(id, request)
      if (resumed) return resumed
    }
    return undefined
  }

  async begin(request: LiveRequest): Promise<LiveCall> {
    await this.runOf(request)
    return this.assembler.begin(request)
  }

  end(call: LiveCall, reply: LiveReply): void {
    this.assembler.end(call, reply)
  }

  /** Stores what is new. It throws if the store fails, and then all of it is tried again next time. */
  async save({ isLast = false } = {}): Promise<void> {
    const failures: unknown[] = []
    for (const live of this.assembler.runs) {
      const stored = this.stateOf(live)
      const running = !isLast && isRunning(live)
      if (stored.eventCount === live.draft.events.length && stored.isLeased === running) continue
      await this.saveOne(live, stored, running).catch((error: unknown) => failures.push(error))
      if (failures.length === MOST_FAILURES) break
      await pause()
    }
    this.forgetIdle()
    if (failures.length > 0) throw failures[0]
  }

  /** Keeps the leases of the running runs, and shows viewers what their replies have said so far. */
  async renew(drafts: Map<LiveRun, Draft>): Promise<void> {
    const isDue = Date.now() - this.renewedAt > RENEW_MS
    const leased = [...this.assembler.runs].filter((run) => this.stateOf(run).isLeased && (isDue || drafts.has(run)))
    if (leased.length === 0) return
    const runs = leased.map((run) => ({ id: run.id, draft: drafts.get(run) }))
    await this.engine.store.recordings.renew(runs, this.engine.store.now() + LEASE_MS)
    for (const { id, draft } of runs) if (draft) announce(this.engine, id)
    if (isDue) this.renewedAt = Date.now()
  }

  get isLeased(): boolean {
    return [...this.assembler.runs].some((run) => this.stateOf(run).isLeased)
  }

  get isIdle(): boolean {
    return this.assembler.runs.size === 0
  }

  private stateOf(live: LiveRun): StoredRun {
    const stored = this.states.get(live) ?? { revision: newId(), eventCount: 0, indexedCount: 0, isLeased: false }
    this.states.set(live, stored)
    return stored
  }

  private async saveOne(live: LiveRun, stored: StoredRun, running: boolean): Promise<void> {
    const { launch } = this.origin
    const { replaces } = live
    const links = [...this.assembler.linksOf(live), ...(launch ? [launchLink(launch)] : [])]
    if (!(await this.unlessChanged(live, saveRun(this.engine, live, stored, { links, running })))) return
    for (const id of replaces) if (id !== live.id) this.ids.delete(id)
    if (launch) this.ids.add(live.id)
  }

  /** False if it was deleted, or priced anew, while it rested. */
  private async isCurrent(live: LiveRun): Promise<boolean> {
    const { revision, eventCount, isLeased } = this.stateOf(live)
    if (isLeased || eventCount < live.draft.events.length) return true
    const head = await this.engine.store.head(live.id)
    return head?.revision === revision && head.eventCount === eventCount
  }

  /**
   * A run that was deleted is let go. One that was taken for dead, as after the machine slept or the store was long locked,
   * is written again whole.
   */
  private async unlessChanged(live: LiveRun, saving: Promise<void>): Promise<boolean> {
    try {
      await saving
      return true
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error
    }
    if (!(await this.engine.store.head(live.id))) {
      this.assembler.remove(live)
      this.ids.delete(live.id)
      return false
    }
    const lines = await requestLinesOf(this.engine.store, live.id)
    Object.assign(live, { replaces: [live.id], requestLines: lines.concat(live.requestLines) })
    this.states.delete(live)
    throw new ConflictError(`Run ${live.id} was changed while it was recorded.`)
  }

  private async resume(id: string, request: LiveRequest): Promise<LiveRun | undefined> {
    const { store } = this.engine
    const head = await store.head(id)
    const events = await store.events(id)
    if (!head?.revision || events.length === 0) return undefined
    const folded = foldEvents(events)
    interruptCalls(folded)
    const live = resumeRun(id, this.origin, folded)
    // It has the request's session only if it was stored under that.
    const sessionLinks = this.assembler.sessionLinks(request.session)
    if ((await store.linked(sessionLinks)).includes(id)) live.session = request.session
    this.assembler.add(live)
    if (this.assembler.runOf(request) !== live) return void this.assembler.remove(live)
    const eventCount = events.length
    this.states.set(live, { revision: head.revision, eventCount, indexedCount: eventCount, isLeased: false, folded })
    return live
  }

  private forgetIdle(): void {
    const idle = [...this.assembler.runs].filter((run) => !isRunning(run)).toSorted((a, b) => b.lastAt - a.lastAt)
    for (const [place, run] of idle.entries())
      if (place >= KEPT.runs || Date.now() - run.lastAt > KEPT.ms) this.assembler.remove(run)
  }
}
