import pLimit from 'p-limit'
import { memoize } from '../base/memoize'
import type { CallClient } from '../tools/tool'
import type { Call } from '../trace/run'
import type { ServerNotice, ServerQuestion } from '../trace/server-message'
import { whenAborted } from './clock'
import { type GivenAnswer, type Loop, record, withoutSecrets } from './loop'
import { sample } from './sample'

/** Of one attempt at a call. */
const MOST_REQUESTS = 50
const MOST_LOGS = 200
const LONGEST_NOTICE = 2000
/** The gap between recorded reports of progress grows by this with each, so that a long call stays small. */
const PROGRESS_GAP_MS = 10

/** A person answers one thing at a time, also for calls that run together. */
const queueOf = memoize((_: Loop['run']) => pLimit(1))

/** The loop's side of what a server asks and reports during one attempt at a call. Await `close` before the attempt ends. */
export function openCallClient(loop: Loop, call: Call): CallClient & { close(): Promise<unknown> } {
  const { thread } = call.iteration.turn
  const closer = new AbortController()
  const requests: Promise<unknown>[] = []
  let logs = 0
  let reports = 0
  let nextReportAt = -Infinity

  async function ask(given: ServerQuestion, signal: AbortSignal): Promise<GivenAnswer> {
    const { value: request, removed } = withoutSecrets(loop, thread, given)
    const seq = loop.run.events.length
    record(loop, thread, { type: 'call-asked', call: call.id, request, removed })
    const release = loop.clock.hold?.()
    const answering = Promise.race([loop.ask?.({ seq, call, request, signal }), whenAborted(signal)])
    const [answered] = await Promise.all([answering, loop.save()]).finally(release)
    const by = loop.signal.aborted ? 'the end of the turn' : signal.aborted ? 'the server' : 'nobody'
    const answer = answered ?? { action: 'cancel', by }
    const { value, removed: lost } = withoutSecrets(loop, thread, answer.value)
    record(loop, thread, {
      type: 'call-answered',
      call: call.id,
      action: answer.action,
      by: answer.by,
      value,
      removed: lost,
    })
    await loop.save()
    return answer
  }

  function inTurn<Result>(given: AbortSignal, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    if (requests.length >= MOST_REQUESTS) throw new Error(`A call may ask at most ${MOST_REQUESTS} times.`)
    const signal = AbortSignal.any([given, closer.signal, loop.signal])
    let hasBegun = false
    const done = queueOf(loop.run)(() => {
      signal.throwIfAborted()
      hasBegun = true
      return work(signal)
    })
    // One that is still queued behind another call's will never begin, and is not waited for.
    requests.push(whenAborted(closer.signal).then(() => (hasBegun ? done.catch(() => {}) : undefined)))
    return done
  }

  function keptOf(notice: ServerNotice): ServerNotice | undefined {
    if (notice.kind === 'log') {
      if (++logs <= MOST_LOGS) return notice
      const message = `Turnscope keeps the first ${MOST_LOGS} log messages of a call.`
      return logs === MOST_LOGS + 1 ? { kind: 'log', level: 'notice', message } : undefined
    }
    const now = loop.clock.now()
    const isLast = notice.progress === notice.total && reports < MOST_LOGS
    if (now < nextReportAt && !isLast) return undefined
    nextReportAt = now + PROGRESS_GAP_MS * ++reports
    return notice
  }

  return {
    elicit: (request, signal) => inTurn(signal, (limit) => ask(request, limit)),
    sample: (request, signal) =>
      inTurn(signal, async (limit) => {
        const { action, sampler } = await ask(request, limit)
        if (action !== 'accept' || !sampler || limit.aborted) return undefined
        return sample({ ...loop, signal: limit }, call, withoutSecrets(loop, thread, request).value, sampler)
      }),
    notify(given) {
      const kept = !closer.signal.aborted && keptOf(given)
      if (!kept) return
      const { value, removed } = withoutSecrets(loop, thread, kept)
      const notice = value.message === undefined ? value : { ...value, message: value.message.slice(0, LONGEST_NOTICE) }
      record(loop, thread, { type: 'call-reported', call: call.id, notice, removed })
      // A failure to store is thrown again by the save that ends the call.
      loop.save().catch(() => {})
    },
    close() {
      closer.abort()
      return Promise.all(requests)
    },
  }
}
