import { sha256Of } from '../trace/sha256'
import { removeSecrets } from '../text/secrets'
import type { RunEvent } from '../trace/events'
import { foldEvents } from '../trace/fold'
import { observationOf, type Run } from '../trace/run'
import { writeRunFile } from '../trace/run-file'

/** A run made with the secrets check off can hold key-shaped text. A file never does, so its hashes follow the removal. */
export function withoutKeys({ events }: Run, keys: readonly string[] = []): readonly RunEvent[] {
  const cleaned = events.map((event) => {
    const { value, removed } = removeSecrets(event, { keys, shapes: true })
    return removed.length > 0 ? { ...value, removed: [...(event.removed ?? []), ...removed] } : event
  })
  const touched = new Set(
    cleaned.flatMap((event, seq) => (event !== events[seq] && 'call' in event ? [event.call] : [])),
  )
  if (touched.size === 0) return cleaned
  const { calls } = foldEvents(cleaned)
  return cleaned.map((event) => {
    const call = event.type === 'call-observed' && touched.has(event.call) && calls.get(event.call)
    return call ? { ...event, sha256: sha256Of(observationOf(call) ?? []) } : event
  })
}

export const runFileOf = (id: string, run: Run): string => writeRunFile(id, withoutKeys(run))

/** The run as another format may show it. */
export const keyless = (run: Run): Run => foldEvents(withoutKeys(run))
