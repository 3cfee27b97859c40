import type { Store } from '../../store/store'
import type { RunEvent } from '../../trace/events'
import { partListsOf, storedDigestOf } from '../../trace/files/stored-image'

/** Of the images that one export or fork takes in, since it holds them all in memory. */
const MOST_BYTES = 100e6

/** Puts the images that are stored apart back in freshly read events, the latest first. */
export async function restoreImages({ images }: Store, events: readonly RunEvent[]): Promise<void> {
  let size = 0
  for (const content of events.flatMap(partListsOf).toReversed())
    for (const [index, part] of content.entries()) {
      const digest = storedDigestOf(part)
      if (!digest || part.type !== 'image') continue
      const bytes = size < MOST_BYTES ? await images.bytesOf(digest) : undefined
      size += bytes?.length ?? 0
      content[index] = bytes
        ? { ...part, base64: Buffer.from(bytes).toString('base64') }
        : { type: 'opaque', label: 'image', value: `Left out: this run has over ${MOST_BYTES / 1e6} MB of images.` }
    }
}
