import { pipeline, Readable } from 'node:stream'
import { constants, createGunzip } from 'node:zlib'
import { messageOf } from '../../base/input-error'
import { MAX_TEXT_BYTES, MAX_TRACE_BYTES, TOO_LARGE } from './size-limit'
import { NoTraceError, UnreadableError } from '../unreadable-error'

export type Bytes = Uint8Array | AsyncIterable<Uint8Array>

/** Gzip shrinks real traces about tenfold, and nothing more than 1,032-fold. */
const BOMB = { ratio: 600, afterBytes: 20e6 }
const CHUNK_BYTES = 1 << 16

/** The first chunk is long enough to hold a file's signature. */
async function* chunksOf(bytes: Bytes, onBytes: (count: number) => void): AsyncGenerator<Uint8Array> {
  let head: Uint8Array | undefined = new Uint8Array()
  for await (const given of bytes instanceof Uint8Array ? [bytes] : bytes) {
    const whole: Uint8Array = head?.length ? Buffer.concat([head, given]) : given
    head = head && whole.length < 2 ? whole : undefined
    if (head) continue
    for (let start = 0; start < whole.length; start += CHUNK_BYTES) {
      const chunk = whole.subarray(start, start + CHUNK_BYTES)
      onBytes(chunk.length)
      yield chunk
    }
  }
  if (head?.length) yield head
}

export async function* prepend<T>(first: Iterable<T>, rest: AsyncIterable<T>): AsyncGenerator<T> {
  yield* first
  yield* rest
}

async function* gunzipped(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  // With this flush, a file that is still being written gives what it has.
  const gunzip = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: CHUNK_BYTES })
  const output: AsyncIterable<Uint8Array> = pipeline(Readable.from(chunks), gunzip, () => {})
  let size = 0
  try {
    for await (const chunk of output) {
      size += chunk.length
      if (size > BOMB.afterBytes && size > gunzip.bytesWritten * BOMB.ratio)
        throw new UnreadableError(`it unpacks to over ${BOMB.ratio} times its size. If it is a trace, unpack it first.`)
      yield chunk
    }
  } catch (error) {
    if (!(error instanceof Error && 'code' in error && String(error.code).startsWith('Z_'))) throw error
    throw new UnreadableError(`its gzip data is damaged (${messageOf(error)}). Copy or compress it again.`)
  }
}

/** A file's UTF-8 text, gzipped or not, without its byte-order mark or a last character that was cut. */
export async function* textChunks(
  bytes: Bytes,
  known: number | undefined,
  onBytes = (_count: number) => {},
  imageBytes = () => 0,
): AsyncGenerator<string> {
  if ((bytes instanceof Uint8Array ? bytes.length : (known ?? 0)) > MAX_TRACE_BYTES)
    throw new UnreadableError(TOO_LARGE)
  const rest = chunksOf(bytes, onBytes)
  const first = await rest.next()
  if (first.done) return
  const chunks = prepend([first.value], rest)
  const decoder = new TextDecoder('utf-8', { fatal: true })
  let size = 0
  const decode = (chunk: Uint8Array) => {
    try {
      return decoder.decode(chunk, { stream: true })
    } catch {
      throw new (size > chunk.length ? UnreadableError : NoTraceError)(
        'it is not UTF-8 text. Give a JSON or JSON Lines file saved as UTF-8, gzipped or not.',
      )
    }
  }
  try {
    for await (const chunk of first.value[0] === 0x1f && first.value[1] === 0x8b ? gunzipped(chunks) : chunks) {
      if ((size += chunk.length) > Math.min(MAX_TRACE_BYTES, MAX_TEXT_BYTES + imageBytes()))
        throw new UnreadableError(TOO_LARGE)
      yield decode(chunk)
    }
  } finally {
    await rest.return(undefined)
  }
}
