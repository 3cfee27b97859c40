import { isMainThread } from 'node:worker_threads'
import type { Caller } from '../../engine/team/caller'
import { type Load, newLoadLimits } from '../../engine/team/load-limits'
import { ById } from '../route-spec'
import type { Match } from '../routes'
import { sharedEngine } from '../shared-engine'

export const limits = newLoadLimits()

/** It follows from the route's row, so a new route is limited as those like it are. */
function loadOf({ key, spec: { status, body, answer } }: Match): Load {
  if (status === 202) return key.includes(' /api/experiments') ? 'experiments' : 'turns'
  if ('mediaTypes' in answer && answer.mediaTypes.includes('application/x-ndjson')) return 'streams'
  return body && 'mediaTypes' in body ? 'uploads' : 'requests'
}

/** Answers if the caller has room, and holds their place until the work, which may outlast the request, has ended. */
export async function withinLimits(
  { person, project }: Caller,
  request: Request,
  route: Match,
  answer: () => Promise<Response>,
): Promise<Response> {
  // The main thread has counted what a worker is given.
  if (!isMainThread) return answer()
  const load = loadOf(route)
  // A folder of small files is imported faster than the rate allows, though one at a time.
  if (load !== 'uploads') limits.countRequest(person.id)
  const free = limits.take(person.id, load)
  let ended: Promise<void> | undefined
  try {
    const response = await answer()
    if (response.status === 202) {
      const [{ live, experiments }, { id }] = [
        await sharedEngine(project.id),
        ById.parse(await response.clone().json()),
      ]
      ended = (live.get(id) ?? experiments.get(id))?.done
    }
    if (load !== 'streams' || !response.body || request.method === 'HEAD') return response
    const { readable, writable } = new TransformStream<Uint8Array>()
    ended = response.body.pipeTo(writable)
    // A reader who left before the answer began will never read or cancel it.
    if (request.signal.aborted) free()
    else request.signal.addEventListener('abort', free)
    return new Response(readable, response)
  } finally {
    if (ended) ended.then(free, free)
    else free()
  }
}
