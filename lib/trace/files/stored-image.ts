import type { Part } from '../../base/content'
import type { RunEvent } from '../events'
import { contentOf } from '../content-of'

/*
 * A trace can hold gigabytes of screenshots. Most of those are stored apart from the events, and an image part's `base64`
 * is then a reference: this prefix and the image's digest.
 */
const PREFIX = 'stored-image-'

export const imageReference = (digest: string): string => PREFIX + digest

/** The digest of an image that is stored apart. */
export const storedDigestOf = (part: Part): string | undefined =>
  part.type === 'image' && part.base64.startsWith(PREFIX) ? part.base64.slice(PREFIX.length) : undefined

/** The lists of parts that an event holds. */
export const partListsOf = (event: RunEvent): Part[][] =>
  event.type === 'context-edited' ? event.edits.map(({ to }) => to?.content ?? []) : [contentOf(event)]
