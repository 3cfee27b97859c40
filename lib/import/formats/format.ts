import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import type { SpanRecord } from '../assembler/span-record'
import type { Conversation } from '../conversation'
import { plural } from '../../base/format'

export interface Format {
  /** Stored as a run's `source`. */
  id: string
  label: string
  /** Asked of each of a file's first records. */
  detect: (record: JsonObject) => boolean
  /** Gives whole conversations, or records for the assembler to join. `notes` are about the file. */
  read: (records: AsyncIterable<Json>, notes: string[]) => AsyncIterable<Conversation | SpanRecord>
}

/** A format in which each record is one whole run. */
export const eachRecord = (
  format: Omit<Format, 'read'>,
  readOne: (record: JsonObject) => Promise<Conversation>,
): Format => ({
  ...format,
  async *read(records, notes) {
    let skipped = 0
    for await (const record of records) {
      if (!isJsonObject(record)) continue
      if (format.detect(record)) yield await readOne(record)
      else skipped++
    }
    if (skipped > 0) notes.push(`Left unread: ${plural(skipped, 'record')} in another format than ${format.label}.`)
  },
})
