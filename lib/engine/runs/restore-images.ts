import { exportedEvents } from '../../export/run-file'
import type { Store } from '../../store/store'
import type { RunEvent } from '../../trace/events'
import { frameOf, lineOf } from '../../trace/files/run-file'
import { partListsOf, storedDigestOf } from '../../trace/files/stored-image'
import type { Run } from '../../trace/run'

/** Of the images that a page, a fork or an OTLP export takes in, since it holds them all in memory. */
const MOST_BYTES = 100e6

/** Puts the images that are stored apart back in freshly read events, the latest first. */
export async function restoreImages({ images }: Store, events: readonly RunEvent[], most = MOST_BYTES): Promise<void> {
  let size = 0
  for (const event of events.toReversed())
    for (const content of partListsOf(event).toReversed())
      for (const [index, part] of content.entries()) {
        const digest = storedDigestOf(part)
        if (!digest || part.type !== 'image') continue
        const bytes = size < most ? await images.bytesOf(digest) : undefined
        size += bytes?.length ?? 0
        if (!bytes) event.leftOut = ['images']
        content[index] = bytes
          ? { ...part, base64: Buffer.from(bytes).toString('base64') }
          : { type: 'opaque', label: 'image', value: `Left out: this run has over ${most / 1e6} MB of images.` }
      }
}

/** Each piece costs a write, or a message between threads. */
const PIECE_LENGTH = 256_000

/** A run file in pieces, with all of its images. Only one piece's are in memory at a time. */
export async function* wholeRunFile(store: Store, id: string, run: Run, everything?: boolean): AsyncGenerator<string> {
  const events = exportedEvents(run, everything)
  const { start, between, end } = frameOf(id, events, run.annotations)
  let piece = start
  for (const event of events) {
    const whole = partListsOf(event).flat().some(storedDigestOf) ? structuredClone(event) : event
    await restoreImages(store, [whole], Infinity)
    piece += (event === events[0] ? '' : between) + lineOf(whole)
    if (piece.length < PIECE_LENGTH) continue
    yield piece
    piece = ''
  }
  yield piece + end
}
