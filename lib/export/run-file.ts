import { removeSecrets } from '../redaction/secrets'
import type { RunEvent } from '../trace/events'
import { foldEvents } from '../trace/fold'
import { observationOf, type Run } from '../trace/run'
import { writeRunFile } from '../trace/files/run-file'
import { sha256Of } from '../trace/sha256'
import { shownEvents } from './shown-events'

/** A rewritten observation gets a new hash: the old one would not match, and would let a short text be guessed. */
function withNewHashes(changed: readonly RunEvent[], { events }: Run): readonly RunEvent[] {
  const touched = new Set(
    changed.flatMap((event, seq) => (event !== events[seq] && 'call' in event ? [event.call] : [])),
  )
  if (touched.size === 0) return changed
  const { calls } = foldEvents(changed)
  return changed.map((event) => {
    const call = event.type === 'call-observed' && touched.has(event.call) && calls.get(event.call)
    return call ? { ...event, sha256: sha256Of(observationOf(call) ?? []) } : event
  })
}

function keyless(event: RunEvent, keys: readonly string[]): RunEvent {
  const { value, removed } = removeSecrets(event, { keys, shapes: true })
  return removed.length > 0 ? { ...value, removed: [...(event.removed ?? []), ...removed] } : event
}

/** A run made with the secrets check off can hold key-shaped text. A file never does. */
export const withoutKeys = (run: Run, keys: readonly string[] = []): readonly RunEvent[] =>
  withNewHashes(
    run.events.map((event) => keyless(event, keys)),
    run,
  )

/** What every format is written from. Only `everything` includes what the run never showed. */
export const exportedEvents = (run: Run, everything = false): readonly RunEvent[] =>
  withNewHashes(
    (everything ? run.events : shownEvents(run)).map((event) => keyless(event, [])),
    run,
  )

export const exportedRun = (run: Run, everything = false): Run => foldEvents(exportedEvents(run, everything))

export const runFileOf = (id: string, run: Run, everything = false): string =>
  writeRunFile(id, exportedEvents(run, everything), run.annotations)
