import type { Caller } from '../../engine/team/caller'
import { type Load, newLoadLimits } from '../../engine/team/load-limits'
import { ById, isUpload } from '../route-spec'
import type { Match } from '../routes'
import { sharedEngine } from '../shared-engine'

export const limits = newLoadLimits()

export type Route = Pick<Match, 'key' | 'spec'>

/** It follows from the route's row, so a new route is limited as those like it are. */
function loadOf({ key, spec }: Route): Load {
  const { status, answer } = spec
  if (status === 202) return key.includes(' /api/experiments') ? 'experiments' : 'turns'
  if ('mediaTypes' in answer && answer.mediaTypes.includes('application/x-ndjson')) return 'streams'
  if (!isUpload(spec)) return 'requests'
  return spec.token === 'ingest' ? 'batches' : 'uploads'
}

/** Answers if the caller has room, and holds their place until the work, which may outlast the request, has ended. */
export async function withinLimits(
  { person, project }: Caller,
  request: Request,
  route: Route,
  answer: () => Promise<Response>,
): Promise<Response> {
  const load = loadOf(route)
  // A folder of small files is imported faster than the rate allows, though one at a time.
  if (!isUpload(route.spec)) limits.countRequest(person.id)
  const free = limits.take(person.id, load)
  let ended: Promise<void> | undefined
  try {
    const response = await answer()
    if (response.status === 202) {
      const { live, experiments } = await sharedEngine(project.id)
      const { id } = ById.parse(await response.clone().json())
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
