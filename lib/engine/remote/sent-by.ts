import type { RunEvent } from '../../trace/events'
import type { Caller } from '../team/caller'

/** The server has only the sender's word for who approved or answered elsewhere, and its audit trail says so. */
export const attributedTo = (caller: Caller | undefined, events: readonly RunEvent[]): readonly RunEvent[] =>
  caller
    ? events.map((event) => ('by' in event ? { ...event, by: `${caller.person.name} reports: ${event.by}` } : event))
    : events
