import { LRUCache } from 'lru-cache'
import type { JsonObject } from '../../base/content'
import { messageOf } from '../../base/input-error'
import { pause } from '../../base/pause'
import type { Recording } from '../../engine/recording/recording'
import { stringOf } from '../../import/json'
import type { LiveCall, LiveRun } from '../../import/live/live-run'
import type { SecretFilter } from '../../redaction/secrets'
import type { Draft } from '../../store/recording-store'
import type { ModelRequest, Reply, Send } from '../send'
import { keysOf } from './credentials'
import { overhear } from './overhear'
import { draftOf, type Heard, HUNG_UP, isWhole, readReply } from './read-reply'
import { newRequestReader } from './read-request'

/** Reading the replies that are still streaming takes at most this part of the time. */
const DRAFT_SHARE = 0.05
const MICROSECOND_MS = 0.001

interface Passing {
  heard: Heard
  filter: SecretFilter
  isByPerson: boolean
  call?: LiveCall
  /** By the wall clock, for the run. */
  dates: { started: number; ended?: number }
  /** By `performance.now()`, which orders calls within a millisecond. */
  endedAt?: number
  /** How many chunks it had when its draft was last read, and when it was last found not to be whole. */
  drafted: number
  checked: number
}

/** Whether the client had all of a reply by then. It may go on before the connection closes. */
function wasOver(each: Passing, moment: number): boolean {
  const { heard, endedAt = Infinity } = each
  const count = (heard.times ?? []).findLastIndex((time) => time <= moment) + 1
  if (endedAt <= moment && endedAt < Infinity) return true
  if (count <= each.checked) return false
  if (isWhole(heard, count)) return true
  each.checked = count
  return false
}

/** The calls that have passed, or are passing, and are not yet in their runs. Only `pass` is on a request's path. */
export function newPassingCalls(recording: Recording, knownKeys: () => string[], report: (message: string) => void) {
  const items = new LRUCache<string, JsonObject>({ max: 10_000 })
  const readRequest = newRequestReader((id) => items.get(id))
  const filterOf = (request: ModelRequest) => ({ keys: [...keysOf(request), ...knownKeys()], shapes: true })
  const arrived: { each: Passing; request: ModelRequest; moment: number; overrules?: Passing }[] = []
  const begun = new Set<Passing>()
  /** A client's request keeps its signal through all layers. */
  const latest = new WeakMap<AbortSignal, Passing>()
  let draftAt = 0
  let lastStart = 0

  function pass(request: ModelRequest, send: Send, onChange: () => void): Promise<Reply> {
    const { signal, answer, stop } = request
    const isByPerson = answer !== undefined && !stop
    // A replay orders a launch's calls by their dates, so these rise even if the clock stands still or is set back.
    lastStart = Math.max(Date.now(), lastStart + MICROSECOND_MS)
    const each: Passing = {
      heard: { chunks: [], times: [] },
      filter: filterOf(request),
      isByPerson,
      dates: { started: lastStart },
      drafted: 0,
      checked: 0,
    }
    arrived.push({
      each,
      request,
      moment: performance.now(),
      overrules: request.overrules ? latest.get(signal) : undefined,
    })
    latest.set(signal, each)
    onChange()
    return overhear(request, send, each.heard, () => {
      each.endedAt = performance.now()
      each.dates.ended = Date.now()
      onChange()
    })
  }

  function end(each: Passing): void {
    const { call, heard, filter, isByPerson, dates } = each
    if (!call || !begun.delete(each)) return
    const { reply, items: own, problem } = readReply(heard, filter, isByPerson)
    for (const item of own) items.set(stringOf(item.id), item)
    if (problem) report(problem)
    const timed = { ...reply, startedAt: call.request.at, at: Math.max(dates.started, dates.ended ?? Date.now()) }
    try {
      recording.end(call, timed)
    } catch (error) {
      // Arguments that are nested too deeply are refused. The call is still billed, and its run must not wait for ever.
      recording.end(call, { ...timed, parts: [], unrecorded: 'content' })
      throw error
    }
  }

  async function orReport(work: () => Promise<void> | void): Promise<void> {
    try {
      await work()
    } catch (error) {
      report(`A model call was passed on but not recorded: ${messageOf(error)}`)
    }
    await pause()
  }

  async function endWhere(isOver: (each: Passing) => boolean): Promise<void> {
    for (const each of begun) if (isOver(each)) await orReport(() => end(each))
  }

  /** Adds them to their runs, in the order that the clients saw. `isThorough` also looks for whole replies still open. */
  async function read(isThorough: boolean): Promise<void> {
    for (const { each, request, moment, overrules } of arrived.splice(0)) {
      await endWhere((other) => other === overrules || wasOver(other, moment))
      await orReport(async () => {
        const sent = await readRequest(request, each.filter, each.dates.started)
        each.call = await recording.begin(Object.assign(sent, { overrules: overrules?.call }))
        begun.add(each)
      })
    }
    // What ended after a request that is not read yet waits for it.
    const moment = arrived[0]?.moment ?? performance.now()
    await endWhere((each) => (isThorough ? wasOver(each, moment) : (each.endedAt ?? Infinity) <= moment))
  }

  /** Takes what is still under way for cancelled. */
  async function endAll(): Promise<void> {
    await read(true)
    for (const { heard } of begun) heard.failure ??= HUNG_UP
    await endWhere(() => true)
  }

  function drafts(): Map<LiveRun, Draft> {
    const found = new Map<LiveRun, Draft>()
    const start = performance.now()
    if (start < draftAt) return found
    for (const each of begun) {
      const { call, heard, filter, drafted } = each
      const started = call?.thread.draft.started
      if (!started || drafted === heard.chunks.length) continue
      each.drafted = heard.chunks.length
      const { run } = call.thread
      if (started.seq === run.draft.events.length - 1) found.set(run, draftOf(heard, filter, started.seq))
    }
    draftAt = start + (performance.now() - start) / DRAFT_SHARE
    return found
  }

  const runOf = async (request: ModelRequest): Promise<LiveRun | undefined> =>
    latest.get(request.signal)?.call?.thread.run ??
    recording.runOf(await readRequest(request, filterOf(request), Date.now()))

  return { pass, read, endAll, drafts, runOf }
}
