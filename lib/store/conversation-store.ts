export interface ConversationHead {
  id: string
  /** The format that it first came in. */
  source: string
  /** When it last changed, in milliseconds since 1970. It grows with every change. */
  version: number
  /** How many spans it was sent and did not take. */
  dropped: number
  /** The person who first sent it, or '' for none. Its run is theirs, whichever request or process builds it. */
  owner: string
}

export interface ConversationChange extends ConversationHead {
  /** The lines to add. */
  lines: string[]
  links: string[]
  isIdle: boolean
}

export interface StoredConversation extends ConversationHead {
  /** Equal to `version` once its run is up to date. */
  built: number
  /** 1 or 0. */
  hasRun: number
}

/** What a change was worked out from. */
export interface ConversationReads {
  /** Null for one that was absent. */
  versions: Map<string, number | null>
  /** The calls of `linked`, and what each found. */
  lookups: { links: string[]; found: string[] }[]
}

export interface ConversationStore {
  /** Of those that are stored. */
  heads(ids: readonly string[]): Promise<StoredConversation[]>
  /** Those of these runs that are stored, and have no conversation. */
  runsWithout(ids: readonly string[]): Promise<string[]>
  /** Undefined unless it still has this version. They are unpacked as they are read. */
  lines(head: Pick<ConversationHead, 'id' | 'version'>): Promise<Iterable<string> | undefined>
  /**
   * Removes some conversations, and then makes or adds to others. Throws `ConflictError` if a version that was read has
   * changed, or a lookup would now find another run.
   */
  save(changes: ConversationChange[], removed: string[], reads: ConversationReads): Promise<void>
  /** Notes the version that each one's run was built from. Gives those that have been deleted meanwhile. */
  markBuilt(built: Pick<ConversationHead, 'id' | 'version'>[]): Promise<string[]>
  /** Those that have changed since their run was built. */
  unbuilt(): Promise<Pick<ConversationHead, 'id' | 'version'>[]>
  /** Removes some that last changed before `time` and never made a run. */
  expire(time: number): Promise<void>
}
