import { plural } from '../../base/format'
import { isJsonObject, type JsonObject } from '../../base/content'
import type { Conversation } from '../conversation'
import type { Format } from './format'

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
