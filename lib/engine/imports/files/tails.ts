import { LRUCache } from 'lru-cache'
import { parsed } from '../../../import/json'
import type { EarlierRead } from '../../../import/read-trace'
import type { Store } from '../../../store/store'
import { type FoundFile, readRange } from './bundles'

/** A session that has been quiet for this long is taken to be over, until it changes again. */
const ACTIVE_MS = 3_600_000
/** Of all the files whose records are kept in memory. */
const MOST_BYTES = 200e6
/** This much of what was read must still be in its place. Otherwise the file was rewritten. */
const OVERLAP = 4096
const NEWLINE = 0x0a

interface Tail extends EarlierRead {
  offset: number
  lastBytes: Buffer
  runs: string[]
}

export type Tails = ReturnType<typeof newTails>

export const isActive = ({ modifiedAt }: FoundFile): boolean => Date.now() - modifiedAt < ACTIVE_MS

const isJson = (line: Uint8Array) => parsed(new TextDecoder().decode(line)) !== undefined

function countLines(bytes: Buffer): number {
  let lines = 0
  for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) lines++
  return lines
}

/** Reads each JSON Lines file that is being written from where it left off. */
export function newTails(store: Store) {
  const tails = new LRUCache<string, Tail>({
    maxSize: MOST_BYTES,
    sizeCalculation: ({ offset }) => offset,
    ttl: ACTIVE_MS,
    ttlAutopurge: true,
  })

  /** A deleted run took its images with it, and the records only refer to those. */
  async function holds(tail: Tail, { path, size }: FoundFile): Promise<boolean> {
    const { offset, lastBytes, runs } = tail
    for (const id of runs) if (!(await store.head(id))) return false
    return size > offset && readRange(path, offset - lastBytes.length, offset).equals(lastBytes)
  }

  /** Undefined for a file that must be read whole. Unless `keep` is called, the next reading starts anew. */
  async function open(file: FoundFile) {
    const { path, size } = file
    const known = tails.get(path)
    tails.delete(path)
    if (!path.endsWith('.jsonl') || !file.stamp || !isActive(file) || size > MOST_BYTES) return undefined
    const tail = known && (await holds(known, file)) ? known : undefined
    const added = readRange(path, tail?.offset ?? 0, size)
    if (!tail && !isJson(added.subarray(0, added.indexOf(NEWLINE) + 1))) return undefined

    // A line that is half written is left for the next reading.
    const whole = added.lastIndexOf(NEWLINE) + 1
    const bytes = isJson(added.subarray(whole)) ? added : added.subarray(0, whole)
    const earlier: EarlierRead = tail ?? { lines: 0, records: [], tokenCounts: new Map() }
    const offset = (tail?.offset ?? 0) + bytes.length
    const lastBytes = Buffer.concat([tail?.lastBytes ?? Buffer.alloc(0), bytes.subarray(-OVERLAP)]).subarray(-OVERLAP)
    const lines = earlier.lines + countLines(bytes)
    const keep = (runs: string[]) => void tails.set(path, { ...earlier, lines, offset, lastBytes, runs })
    return { bytes, earlier, keep }
  }

  return { open }
}
