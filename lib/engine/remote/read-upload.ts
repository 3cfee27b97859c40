import { pipeline, type Readable } from 'node:stream'
import { createGunzip } from 'node:zlib'
import { InputError } from '../../base/input-error'
import { parseJson } from '../../base/json-path'
import { MAX_TRACE_BYTES } from '../../import/file/size-limit'
import type { Redactor } from '../../redaction/secrets'

/** Above the run of the largest file that can be read, and below the longest text that Node can hold. */
const MAX_LINE_MEGABYTES = 450
const NEWLINE = 0x0a

async function* unzipped(upload: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  const chunks: Readable & AsyncIterable<Buffer> = pipeline(upload, createGunzip(), () => {})
  try {
    yield* chunks
  } catch {
    throw new InputError('The upload broke off, or is not gzip.')
  }
}

/** The value of each line of gzipped JSON Lines. The sender has removed its own secrets, but cannot know the server's. */
export async function* readUpload(upload: AsyncIterable<Uint8Array>, redactor: Redactor): AsyncGenerator {
  let pieces: Buffer[] = []
  let lineBytes = 0
  let allBytes = 0
  for await (let chunk of unzipped(upload)) {
    allBytes += chunk.length
    for (let end; (end = chunk.indexOf(NEWLINE)) >= 0; chunk = chunk.subarray(end + 1)) {
      const line = Buffer.concat([...pieces, chunk.subarray(0, end)]).toString()
      const value = parseJson(redactor.redact(line, { shapes: false }).value)
      if (value === undefined) throw new InputError('A line of the upload is not valid JSON.')
      ;[pieces, lineBytes] = [[], 0]
      yield value
    }
    pieces.push(chunk)
    if ((lineBytes += chunk.length) > MAX_LINE_MEGABYTES * 1e6 || allBytes > 2 * MAX_TRACE_BYTES)
      throw new InputError(`The upload is too large. A run may have ${MAX_LINE_MEGABYTES} MB.`)
  }
  if (lineBytes > 0) throw new InputError('The last line of the upload has no end.')
}
