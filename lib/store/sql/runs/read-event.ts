import { RunEvent } from '../../../trace/events'

/** Stored events were checked when written. A set-up is parsed again so that it gains the defaults of newer settings. */
export function readEvent(line: string): RunEvent {
  const event: RunEvent = JSON.parse(line)
  return event.type === 'run-started' || event.type === 'setup-changed' ? RunEvent.parse(event) : event
}
