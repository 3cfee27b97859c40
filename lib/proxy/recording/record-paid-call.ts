import { textContent } from '../../base/content'
import type { Recording } from '../../engine/recording/recording'
import { removeSecrets } from '../../redaction/secrets'
import type { PaidCall } from '../paid-call'
import { keysOf, storedUrlOf } from './credentials'

const HOUR_MS = 3_600_000

/**
 * Adds a paid call to the run of those with its route and labels, which a standing proxy begins anew each hour. Only its
 * usage is kept. Gives whether its cost is known.
 */
export async function recordPaidCall(recording: Recording, call: PaidCall, keys: string[]): Promise<boolean> {
  const { startedAt, usage, chargedUsd, url } = call
  const said = { route: call.route, model: call.model ?? '', labels: call.labels, url: storedUrlOf(url) }
  const filter = { keys: [...keys, ...keysOf({ headers: [], url })], shapes: true }
  const { route, ...request } = removeSecrets(said, filter).value
  const begun = await recording.begin({
    ...request,
    messages: [{ role: 'user', content: textContent(`Paid requests: ${route}`) }],
    tools: [],
    pieces: new Map(),
    session: JSON.stringify([route, request.labels, Math.floor(startedAt / HOUR_MS)]),
    at: startedAt,
  })
  const reply = { usage, chargedUsd, startedAt, at: call.endedAt, finish: 'stop' }
  recording.end(begun, { role: 'model', parts: [], unrecorded: 'content', ...reply })
  return begun.thread.run.draft.events.findLast((event) => event.type === 'model-replied')?.costUsd !== null
}
