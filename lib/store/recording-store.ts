import type { RunEvent } from '../trace/events'
import type { AppendedRun } from './run-store'

/** What has streamed so far from the model call that began at event `seq`. */
export interface Draft {
  seq: number
  text: string
  reasoning: string
}

export interface RecordedChange extends Omit<AppendedRun, 'digests' | 'durable'> {
  /** What is stored: the run's revision, and how many events it has. With none, the run is made. */
  revision: string
  from: number
  events: readonly RunEvent[]
  /** In place of those that it had. Absent, they stay. */
  links?: string[]
  requestLines?: string[]
  /** The runs to remove first, whose calls this one holds. Its own id may be among them. */
  replaces?: string[]
}

/** The runs that the proxy writes. An agent's request must not wait for a lock, so while another writer has it these fail. */
export interface RecordingStore {
  /** Throws `ConflictError` if the run has changed or gone. */
  save(change: RecordedChange): Promise<void>
  /** Extends the leases of runs. */
  renew(runs: { id: string; draft?: Draft }[], leaseUntil: number): Promise<void>
  draft(id: string): Promise<Draft | undefined>
  requestLines(id: string): AsyncIterable<string>
  /** Keeps the file for replaying a launch, until any one of these, its runs, is deleted. It waits for other writers. */
  putReplayFile(launch: string, runs: string[], text: string): Promise<void>
  replayFile(launch: string): Promise<string | undefined>
}
