import type { Json, JsonObject } from '../../base/content'
import type { SpanRecord } from '../assembler/span-record'
import type { Conversation } from '../conversation'

export interface Format {
  /** Stored as a run's `source`. */
  id: string
  label: string
  /** Asked of each of a file's first records. */
  detect: (record: JsonObject) => boolean
  /** Gives whole conversations, or records for the assembler to join. `notes` are about the file. */
  read: (records: AsyncIterable<Json>, notes: string[]) => AsyncIterable<Conversation | SpanRecord>
}
