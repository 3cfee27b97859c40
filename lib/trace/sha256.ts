import { hash } from 'node:crypto'
import type { Content } from '../base/content'

/** Of what the model is shown: text parts, and images as base64, joined by newlines. */
export function sha256Of(content: Content): string {
  const shown = content.flatMap((part) => (part.type === 'text' ? part.text : part.type === 'image' ? part.base64 : []))
  return hash('sha256', shown.join('\n'))
}
