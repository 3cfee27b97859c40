import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib'

/** Higher qualities gain a few percent, at several times the cost. */
const QUALITY = 1
/** One block's worth. A block is unpacked whole to read any of it. */
const BLOCK = { characters: 250_000, lines: 500 }

export function compress(lines: string[]): Uint8Array {
  const bytes = Buffer.from(lines.join('\n'))
  const params = { [constants.BROTLI_PARAM_QUALITY]: QUALITY, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length }
  // A copy, since the result is a view of a larger buffer, all of which would be sent to another thread.
  return new Uint8Array(brotliCompressSync(bytes, { params }))
}

/** Lines of JSON in compressed blocks, each with the number of its first line. */
export function* blocksOf(lines: Iterable<string>): Generator<[first: number, block: Uint8Array]> {
  const held: string[] = []
  let count = 0
  let characters = 0
  for (const line of lines) {
    count++
    if (held.push(line) < BLOCK.lines && (characters += line.length) < BLOCK.characters) continue
    yield [count - held.length, compress(held.splice(0))]
    characters = 0
  }
  if (held.length > 0) yield [count - held.length, compress(held)]
}

export const linesOf = (block: Uint8Array): string[] => brotliDecompressSync(block).toString().split('\n')
