import { plural } from '../../base/format'
import type { RunEvent } from '../../trace/events'

const NOTE = 'that another stored run holds too, as a fork or a resumed session does. Each is counted once, there.'

/** Marks the model calls with these fingerprints as counted elsewhere, and no others. The run's notes say how many. */
export function markRepeated(events: readonly RunEvent[], fingerprints: Set<string>): RunEvent[] {
  const marked = events.map((event) =>
    'fingerprint' in event ? { ...event, repeated: fingerprints.has(event.fingerprint ?? '') || undefined } : event,
  )
  const count = marked.filter((event) => 'repeated' in event && event.repeated).length
  const [first] = marked
  if (first?.type !== 'run-started' || !first.imported) return marked
  const note = count > 0 ? [`Not billed here: ${plural(count, 'model call')} ${NOTE}`] : []
  const notes = [...note, ...first.imported.notes.filter((each) => !each.endsWith(NOTE))]
  return marked.with(0, { ...first, imported: { ...first.imported, notes } })
}
