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

export interface ConversationStore {
  head(id: string): Promise<(ConversationHead & { built: number }) | undefined>
  /** The lines of the next block after `after`, which starts at 0. */
  block(id: string, after: number): Promise<{ block: number; lines: string[] } | undefined>
  /**
   * Removes some conversations, and then makes or adds to others. Throws `ConflictError` unless each one in `expected`
   * still has that version, or is absent where that is null.
   */
  save(changes: ConversationChange[], removed: string[], expected: Map<string, number | null>): Promise<void>
  /** Notes the version that each one's run was built from. Gives those that have been deleted meanwhile. */
  markBuilt(built: Pick<ConversationHead, 'id' | 'version'>[]): Promise<string[]>
  /** Those that have changed since their run was built. */
  unbuilt(): Promise<string[]>
  /** Removes some that last changed before `time` and never made a run. */
  expire(time: number): Promise<void>
}
