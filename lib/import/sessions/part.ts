import type { RunEvent } from '../../trace/events'
import type { SessionFile, SessionLinks } from '../../trace/files/session-file'
import type { ImportedRun } from '../build/build-run'

/** The events that one of a session's files gave. Their numbers and thread names hold only among themselves. */
export interface SessionPart {
  file: SessionFile
  events: readonly RunEvent[]
  /** Runs that this file replaces. */
  formerIds?: string[]
}

export const sessionFilesOf = ([first]: readonly RunEvent[]): SessionFile[] =>
  (first?.type === 'run-started' && first.imported?.files) || []

export const isReply = (event: RunEvent) => event.type === 'model-replied'

/** The run that one file gives alone, as a part. */
export function sessionPartOf({ id, revision, formerIds, events }: ImportedRun, links: SessionLinks): SessionPart {
  const [first] = events
  const file: SessionFile = {
    ...links,
    spawns: [...new Map(links.spawns)],
    run: id,
    revision,
    size: [events.filter(isReply).length, events.length],
    notes: (first?.type === 'run-started' && first.imported?.notes) || [],
    threads: [...new Set(events.map(({ thread }) => thread ?? null))],
  }
  return { file, events, formerIds }
}

/** Takes a joined run apart. */
export function sessionPartsOf(events: readonly RunEvent[]): SessionPart[] {
  const parts = sessionFilesOf(events).map((file) => ({ file, events: new Array<RunEvent>() }))
  const owners = new Map(parts.flatMap((part) => part.file.threads.map((thread) => [thread, part])))
  for (const event of events) owners.get(event.thread ?? null)?.events.push(event)
  return parts
}

/** Whether `file` replaces another version of the same file. A sub-agent's own file holds more of each call than a copy. */
export function fileSupersedes(file: SessionFile, other: SessionFile): boolean {
  const calls = file.size[0] - other.size[0]
  const events = file.size[1] - other.size[1]
  return (calls || Number(other.copy ?? 0) - Number(file.copy ?? 0) || events) >= 0
}
