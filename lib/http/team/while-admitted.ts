import { SignedOutError } from '../../base/input-error'
import type { Engine } from '../../engine/engine'

/** Calls `stop` if the caller loses their access. Gives the function that ends the watch. */
export interface Watched {
  watch: (stop: () => void) => () => void
}

/** Cancels the turn or experiment that a request began, if its caller loses their access before it ends. */
export function runWhileAdmitted({ watch }: Watched, { live, experiments }: Engine, id: string): void {
  const running = live.get(id) ?? experiments.get(id)
  if (!running) return
  const release = watch(() => running.controller.abort('cancelled'))
  running.done.then(release, release)
}

/** Breaks off an upload when its sender loses their access. */
export async function uploadWhileAdmitted(
  { watch }: Watched,
  request: Request,
  answer: (request: Request) => Promise<Response>,
): Promise<Response> {
  const lost = new AbortController()
  const release = watch(() => lost.abort(new SignedOutError('Your access ended during the upload.')))
  const { url, method, headers } = request
  // Cancelling would close the connection, and the sender would not learn why.
  const body = request.body?.pipeThrough(new TransformStream(), { signal: lost.signal, preventCancel: true })
  const init = { method, headers, body, signal: AbortSignal.any([request.signal, lost.signal]), duplex: 'half' }
  return answer(new Request(url, init)).finally(() => {
    release()
    lost.signal.throwIfAborted()
  })
}

/** Ends a stream of lines when its reader loses their access. Their next request is told why. */
export function streamWhileAdmitted({ watch }: Watched, { method }: Request, response: Response): Response {
  const isStream = response.headers.get('content-type')?.startsWith('application/x-ndjson')
  if (!isStream || !response.body || method === 'HEAD') return response
  let release = () => {}
  const { readable, writable } = new TransformStream<Uint8Array>({
    start: (lines) => void (release = watch(() => lines.terminate())),
  })
  response.body.pipeTo(writable).then(release, release)
  return new Response(readable, response)
}
