import type { Content } from '../base/content'
import type { RunEvent } from './events'
import { storedDigestOf } from './files/stored-image'

const CLIP_ABOVE_CHARS = 16_000
const KEPT_CHARS = 2000

const isLong = (content: Content | undefined): content is Content =>
  content !== undefined &&
  (content.some(storedDigestOf) ||
    content.reduce((sum, part) => sum + (part.type === 'text' ? part.text : JSON.stringify(part)).length, 0) >
      CLIP_ABOVE_CHARS)

const clip = (content: Content): Content =>
  content.slice(0, 8).map((part) => {
    if (part.type === 'text') return { ...part, text: part.text.slice(0, KEPT_CHARS) }
    return part.type === 'image' ? { ...part, base64: '' } : { ...part, value: null }
  })

/** An event as a viewer first gets it: long content is shortened, and loaded whole only when someone looks at it. */
export function clipEvent(event: RunEvent): RunEvent {
  if ('result' in event && isLong(event.result)) return { ...event, result: clip(event.result), clipped: true }
  if ('content' in event && isLong(event.content)) return { ...event, content: clip(event.content), clipped: true }
  return event
}
