import { setTimeout as delay } from 'node:timers/promises'
import { LRUCache } from 'lru-cache'
import pLimit from 'p-limit'
import type { JsonObject } from '../../base/content'
import { messageOf } from '../../base/input-error'
import { pause } from '../../base/pause'
import { countTokens } from '../../cost/count-tokens'
import type { RequestContext } from '../../engine/engine'
import { newId } from '../../engine/lease'
import { Recording } from '../../engine/recording/recording'
import { stringOf } from '../../import/json'
import type { LiveCall, LiveRun, Origin } from '../../import/live/live-run'
import { type SecretFilter, withoutKeyShapes } from '../../redaction/secrets'
import type { Draft } from '../../store/recording-store'
import type { Run } from '../../trace/run'
import type { Layer, ModelRequest } from '../send'
import { keysOf } from './credentials'
import { overhear } from './overhear'
import { draftOf, type Heard, readReply } from './read-reply'
import { newRequestReader } from './read-request'

export interface RecorderOptions extends Origin {
  /** For a proxy that outlives its clients: it has no launch, and goes on with the runs of earlier ones. */
  isStanding?: boolean
  /** Told, once each, why something was not recorded. */
  onProblem?: (message: string) => void
  /** Told of each run of a launch when it is first stored. */
  onRun?: (id: string) => void
}

export interface Recorder {
  layer: Layer
  launch?: string
  /** Stores all that has passed so far, and gives the ids of the launch's runs in the order that they began. */
  flush(): Promise<string[]>
  /** The id of the run that a request continues, or went to if it has passed, with all so far stored. */
  runOf(request: ModelRequest): Promise<string | undefined>
  /** The runs that were active in the last 15 minutes, with all that has passed, also what the store could not take. */
  runs(): Promise<{ id: string; run: Run }[]>
  /** As `flush`, and no run is left running. */
  close(): Promise<string[]>
}

/** Nothing is read until the bytes have been passed on, and what comes within this time is stored together. */
const GATHER_MS = 100
/** With nothing new, leases and streaming text are seen to this often. */
const IDLE_MS = 250
/** Reading the replies that are still streaming takes at most this part of the time. */
const DRAFT_SHARE = 0.05
/** A store that fails for longer than this is reported, and at the end given up on. */
const PATIENCE_MS = 3000

interface Passing {
  heard: Heard
  filter: SecretFilter
  call?: LiveCall
  /** How many chunks its last draft had. */
  drafted: number
}

/** Records the model calls that pass through its layer. No failure of its own reaches a request. */
export function openRecorder(context: RequestContext, options: RecorderOptions = {}): Recorder {
  const { isStanding, launch = isStanding ? undefined : newId(), onRun, onProblem = console.error } = options
  const { service, labels } = context.redactor.redact(options).value
  const recording = new Recording(context, { launch, service, labels })
  const items = new LRUCache<string, JsonObject>({ max: 10_000 })
  const readRequest = newRequestReader((id) => items.get(id))
  const filterOf = (request: ModelRequest) => ({ keys: [...keysOf(request), ...context.redactor.keys()], shapes: true })
  const inTurn = pLimit(1)
  const jobs: (() => Promise<void> | void)[] = []
  const passing = new Set<Passing>()
  /** A client's request keeps its signal through all layers. */
  const latest = new WeakMap<AbortSignal, Passing>()
  const [problems, announced] = [new Set<string>(), new Set<string>()]
  let timer: NodeJS.Timeout | undefined
  let [isClosed, draftAt, failingSince, failure] = [false, 0, 0, '']

  function report(message: string): void {
    if (problems.size < 100 && !problems.has(message)) onProblem(withoutKeyShapes(message))
    problems.add(message)
  }

  function drafts(): Map<LiveRun, Draft> {
    const [found, start] = [new Map<LiveRun, Draft>(), performance.now()]
    if (start < draftAt) return found
    for (const each of passing) {
      const { call, heard, filter, drafted } = each
      const started = call?.thread.draft.started
      if (!started || drafted === heard.chunks.length) continue
      each.drafted = heard.chunks.length
      if (started.seq === call.thread.run.draft.events.length - 1)
        found.set(call.thread.run, draftOf(heard, filter, started.seq))
    }
    draftAt = start + (performance.now() - start) / DRAFT_SHARE
    return found
  }

  async function work(): Promise<void> {
    for (const job of jobs.splice(0)) {
      try {
        await job()
      } catch (error) {
        report(`A model call was passed on but not recorded: ${messageOf(error)}`)
      }
      await pause()
    }
    try {
      await recording.save({ isLast: isClosed })
      await recording.renew(drafts())
      failingSince = 0
    } catch (error) {
      failingSince ||= Date.now()
      failure = messageOf(error)
      if (!isClosed && Date.now() - failingSince >= PATIENCE_MS)
        report(`Model calls are passed on, but not stored for now. ${failure}`)
    }
    for (const id of onRun ? recording.ids : []) if (!announced.has(id) && announced.add(id)) onRun?.(id)
  }

  function schedule(ms: number): void {
    if (timer ?? isClosed) return
    timer = setTimeout(() => {
      timer = undefined
      void inTurn(work).then(() => recording.isIdle || schedule(IDLE_MS))
    }, ms).unref()
  }

  function later(job: (typeof jobs)[number]): void {
    jobs.push(job)
    schedule(GATHER_MS)
  }

  function finish(each: Passing, isByPerson: boolean): void {
    const { heard, filter } = each
    const at = Date.now()
    passing.delete(each)
    later(() => {
      const begun = each.call
      if (!begun) return
      let read: ReturnType<typeof readReply>
      try {
        read = readReply(heard, filter, isByPerson)
      } catch {
        read = readReply({ ...heard, chunks: [] }, filter, isByPerson)
      }
      for (const item of read.items) items.set(stringOf(item.id), item)
      if (read.reply.unrecorded)
        report('A reply was passed on but could not be read, so its run lacks what it said and cost.')
      recording.end(begun, { ...read.reply, startedAt: begun.request.at, at })
    })
  }

  const layer: Layer = (next) => (request) => {
    if (request.signal.aborted) return next(request)
    const at = Date.now()
    const each: Passing = { heard: { chunks: [] }, filter: filterOf(request), drafted: 0 }
    passing.add(each)
    const earlier = request.overrules ? latest.get(request.signal) : undefined
    latest.set(request.signal, each)
    later(async () => {
      each.call = await recording.begin({ ...readRequest(request, each.filter, at), overrules: earlier?.call })
    })
    return overhear(request, next, each.heard, () => finish(each, request.answer !== undefined && !request.stop))
  }

  const after = <T>(read: () => Promise<T> | T) => inTurn(() => work().then(read))
  const flush = () => after(() => [...recording.ids])

  // Loading the tokenizer holds up the process for a moment, so that is done before any reply streams.
  countTokens(' ')
  return {
    layer,
    launch,
    flush,
    runs: () => after(recording.runs),
    runOf: (request) =>
      after(async () => {
        const passed = latest.get(request.signal)?.call?.thread.run
        return (passed ?? (await recording.runOf(readRequest(request, filterOf(request), Date.now()))))?.id
      }).catch(() => undefined),
    async close() {
      isClosed = true
      clearTimeout(timer)
      const deadline = Date.now() + PATIENCE_MS
      const hasFailed = () => after(() => failingSince > 0)
      while ((await hasFailed()) && Date.now() < deadline) await delay(GATHER_MS)
      if (failingSince > 0) report(`Some model calls were passed on but not recorded. ${failure}`)
      return [...recording.ids]
    },
  }
}
