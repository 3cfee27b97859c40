import { setTimeout as delay } from 'node:timers/promises'
import pLimit from 'p-limit'
import { messageOf } from '../../base/input-error'
import { countTokens } from '../../cost/count-tokens'
import type { RequestContext } from '../../engine/engine'
import { newId } from '../../engine/lease'
import { Recording } from '../../engine/recording/recording'
import type { Origin } from '../../import/live/live-run'
import { withoutKeyShapes } from '../../redaction/secrets'
import type { Run } from '../../trace/run'
import type { Meter, PaidCall } from '../paid-call'
import type { Layer, ModelRequest } from '../send'
import { newPassingCalls } from './passing-calls'
import { recordPaidCall } from './record-paid-call'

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
  meter: Meter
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
/** With nothing new, leases and streaming text are seen to this often, and with no run running, idle ones are let go. */
const BEAT_MS = 250
const REST_MS = 60_000
/** A store that fails for longer than this is reported, and at the end given up on. */
const PATIENCE_MS = 3000
const LAUNCH_MS = 50
const MOST_PROBLEMS = 100

/** Records the model calls that pass through its layer. No failure of its own reaches a request. */
export function openRecorder(context: RequestContext, options: RecorderOptions = {}): Recorder {
  const { isStanding, launch = isStanding ? undefined : newId(), onRun, onProblem = console.error } = options
  const { service, labels } = context.redactor.redact(options).value
  const recording = new Recording(context, { launch, service, labels })
  const calls = newPassingCalls(recording, context.redactor.keys, report)
  const inTurn = pLimit(1)
  const problems = new Set<string>()
  const announced = new Set<string>()
  const paid: PaidCall[] = []
  let due: { timer: NodeJS.Timeout; ms: number } | undefined
  let failure: { since: number; message: string } | undefined
  let isClosed = false

  function report(message: string): void {
    if (problems.has(message) || problems.size === MOST_PROBLEMS) return
    problems.add(message)
    onProblem(withoutKeyShapes(message))
  }

  async function readPaid(): Promise<void> {
    for (const call of paid.splice(0)) {
      const isPriced = await recordPaidCall(recording, call, context.redactor.keys()).catch(() => false)
      if (!isPriced) report(`Some paid requests (${call.route}) have no known cost, so the total is a lower bound.`)
    }
  }

  async function work(isThorough = false): Promise<void> {
    await calls.read(isThorough)
    await readPaid()
    try {
      await recording.save({ isLast: isClosed })
      await recording.renew(calls.drafts())
      failure = undefined
    } catch (error) {
      failure = { since: failure?.since ?? Date.now(), message: messageOf(error) }
      if (!isClosed && Date.now() - failure.since >= PATIENCE_MS)
        report(`Model calls are passed on, but not stored for now. ${failure.message}`)
    }
    for (const id of onRun ? recording.ids : []) if (!announced.has(id) && announced.add(id)) onRun?.(id)
  }

  function schedule(ms: number): void {
    if (isClosed || (due && due.ms <= ms)) return
    clearTimeout(due?.timer)
    function run(): void {
      due = undefined
      void inTurn(work).then(() => recording.isIdle || schedule(failure || recording.isLeased ? BEAT_MS : REST_MS))
    }
    due = { timer: setTimeout(run, ms).unref(), ms }
  }

  const after = <T>(read: () => Promise<T> | T) => inTurn(() => work(true).then(read))

  // Loading the tokenizer holds up the process, so it is done before any reply streams: for a launch, while its command starts.
  if (isStanding) countTokens(' ')
  else setTimeout(countTokens, LAUNCH_MS, ' ').unref()
  return {
    layer: (next) => (request) =>
      request.signal.aborted ? next(request) : calls.pass(request, next, () => schedule(GATHER_MS)),
    meter: {
      add(call) {
        paid.push(call)
        schedule(GATHER_MS)
      },
    },
    launch,
    flush: () => after(() => [...recording.ids]),
    runs: () => after(recording.runs),
    runOf: (request) => after(async () => (await calls.runOf(request))?.id).catch(() => undefined),
    async close() {
      isClosed = true
      clearTimeout(due?.timer)
      await inTurn(calls.endAll)
      const deadline = Date.now() + PATIENCE_MS
      while ((await after(() => failure)) && Date.now() < deadline) await delay(GATHER_MS)
      if (failure) report(`Some model calls were passed on but not recorded. ${failure.message}`)
      return [...recording.ids]
    },
  }
}
