import type { Engine } from '../../engine/engine'
import type { Admitted } from './admit'

/** Cancels the turn or experiment that a request began, if its caller loses their access before it ends. */
export function runWhileAdmitted({ watch }: Admitted, { live, experiments }: Engine, id: string): void {
  const running = live.get(id) ?? experiments.get(id)
  if (!running) return
  const release = watch(() => running.controller.abort('cancelled'))
  running.done.then(release, release)
}

/** Ends a stream of lines when its reader loses their access. Their next request is told why. */
export function streamWhileAdmitted({ watch }: Admitted, { method }: Request, response: Response): Response {
  const isStream = response.headers.get('content-type')?.startsWith('application/x-ndjson')
  if (!isStream || !response.body || method === 'HEAD') return response
  let release = () => {}
  const { readable, writable } = new TransformStream<Uint8Array>({
    start: (lines) => void (release = watch(() => lines.terminate())),
  })
  response.body.pipeTo(writable).then(release, release)
  return new Response(readable, response)
}
