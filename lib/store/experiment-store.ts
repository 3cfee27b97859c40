/** The process that runs an experiment, and until when it is taken to be alive. */
export interface Lease {
  owner: string
  until: number
}

export interface ExperimentRow<Head> {
  head: Head
  /** A person's id, or empty. */
  madeBy: string
  leaseUntil: number | null
}

/** A change of spec, which is refused with `ConflictError` unless the stored one is still `from`. */
export interface Revision<Spec = unknown> {
  from: Spec
  to: Spec
}

/** Heads, specs and attempts are opaque JSON, of the types that the caller stored. */
export interface ExperimentStore {
  add(id: string, head: unknown, spec: unknown, lease: Lease, madeBy?: string): Promise<void>
  /** Newest first. */
  rows<Head>(): Promise<ExperimentRow<Head>[]>
  row<Head>(id: string): Promise<ExperimentRow<Head> | undefined>
  spec<Spec>(id: string): Promise<Spec | undefined>
  /** In the order they were added, from the one at `from` on. */
  attempts<Attempt>(id: string, from?: number): Promise<Attempt[]>
  /** Does nothing once the experiment is deleted, or if it has an attempt at `place`. */
  addAttempt(id: string, attempt: unknown, place?: number): Promise<void>
  /** Marks a stored run as an experiment's. The mark outlasts the experiment. */
  markRun(run: string): Promise<void>
  /** Throws `ConflictError` while another lease lasts. */
  claim(id: string, head: unknown, lease: Lease, now: number, revision?: Revision): Promise<void>
  revise(id: string, revision: Revision): Promise<void>
  /** Resolves to false if the owner should stop: the experiment was cancelled, deleted or claimed by another. */
  renew(id: string, lease: Lease): Promise<boolean>
  release(id: string, head: unknown, owner: string): Promise<void>
  requestCancel(id: string): Promise<void>
  delete(id: string): Promise<void>
}
