import { pipeline, Readable, type Transform } from 'node:stream'
import zlib from 'node:zlib'
import { Decompress } from 'fzstd'
import { type HeaderList, headerOf, withoutHeaders } from './headers'
import type { Reply } from './send'

/** Above what any provider takes or gives. */
export const MAX_BODY_MEGABYTES = 256

/** With these flushes, a body that was cut off gives what it holds so far. */
const ZLIB = { finishFlush: zlib.constants.Z_SYNC_FLUSH }
const BROTLI = { finishFlush: zlib.constants.BROTLI_OPERATION_FLUSH }
const LIMIT = { maxOutputLength: MAX_BODY_MEGABYTES * 2 ** 20 }

const UNZIP = {
  whole: (bytes: Buffer) => zlib.unzipSync(bytes, { ...ZLIB, ...LIMIT }),
  stream: () => zlib.createUnzip(ZLIB),
}
const UNBROTLI = {
  whole: (bytes: Buffer) => zlib.brotliDecompressSync(bytes, { ...BROTLI, ...LIMIT }),
  stream: () => zlib.createBrotliDecompress(BROTLI),
}

/** Node has zstd only from version 22.15. */
function unzstd(bytes: Buffer): Buffer {
  const blocks: Uint8Array[] = []
  let left = LIMIT.maxOutputLength
  new Decompress((block) => {
    if ((left -= block.length) < 0) throw new RangeError('The body is too large.')
    blocks.push(block)
  }).push(bytes)
  return Buffer.concat(blocks)
}

const DECODERS = new Map<string, { whole: (bytes: Buffer) => Buffer; stream?: () => Transform }>([
  ['gzip', UNZIP],
  ['deflate', UNZIP],
  ['br', UNBROTLI],
  ['zstd', { whole: unzstd }],
])

export const encodingOf = (headers: HeaderList): string =>
  headerOf(headers, 'content-encoding')?.trim().toLowerCase() || 'identity'

const BYTE_ORDER_MARK = Buffer.from('\ufeff')

/** Without a byte-order mark, which a file sent with curl may have. Undefined if the encoding is unknown or the bytes are not in it. */
export function decodeBody(headers: HeaderList, bytes: Buffer): Buffer | undefined {
  const encoding = encodingOf(headers)
  try {
    const plain = encoding === 'identity' ? bytes : DECODERS.get(encoding)?.whole(bytes)
    return plain?.subarray(0, 3).equals(BYTE_ORDER_MARK) ? plain.subarray(3) : plain
  } catch {
    return undefined
  }
}

/** The reply with its body decoded as it comes, for a layer that reads or changes it. Undefined for an unknown encoding. */
export function decodeReply(reply: Reply): Reply | undefined {
  const encoding = encodingOf(reply.headers)
  const headers = withoutHeaders(reply.headers, /^content-(?:encoding|length)$/i)
  if (encoding === 'identity') return { ...reply, headers }
  const decoder = DECODERS.get(encoding)?.stream?.()
  return decoder && { ...reply, headers, body: pipeline(Readable.from(reply.body), decoder, () => {}) }
}

/** Empty if the body cannot be decoded. */
export const bodyText = (headers: HeaderList, chunks: Buffer[]): string =>
  decodeBody(headers, Buffer.concat(chunks))?.toString() ?? ''
