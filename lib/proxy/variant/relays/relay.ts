import type { Json, JsonObject } from '../../../base/content'
import type { CallFilter } from '../calls'

/** Makes one stream for the client of the streams of several rounds, without the calls that the proxy answers. */
export interface Relay {
  /** A chunk as the client is sent it. */
  pass(chunk: JsonObject): JsonObject[]
  /** Whether the chunk begins the end of a reply. */
  isClosing(chunk: JsonObject): boolean
  /** What a chunk at the end of a reply says, apart from ending it. */
  unclosed(chunk: JsonObject): JsonObject[]
  /** A chunk at the end of the last reply, with the usage of all. */
  withUsage(chunk: JsonObject, usage: Json): JsonObject
  nextRound(): void
}

export type NewRelay = (filter: CallFilter) => Relay

/** Numbers the blocks that the client is sent, from 0 and over all rounds. */
export function newNumbering() {
  /** Null for one that is hidden. */
  const places = new Map<Json | undefined, number | null>()
  let count = 0
  return {
    /** The first chunk of a block decides whether it is hidden. */
    placeOf(index: Json | undefined, isHidden: boolean): number | null {
      if (!places.has(index)) places.set(index, isHidden ? null : count++)
      return places.get(index) ?? null
    },
    forget: (index: Json | undefined) => places.delete(index),
    nextRound: () => places.clear(),
  }
}

/** Puts a blank line between the texts of two rounds, where the format would run them together. */
export function newSpacer() {
  let state: 'empty' | 'begun' | 'due' = 'empty'
  return {
    spaced(text: string): string {
      if (!text) return text
      const spaced = state === 'due' ? `\n\n${text}` : text
      state = 'begun'
      return spaced
    },
    nextRound() {
      if (state === 'begun') state = 'due'
    },
  }
}
