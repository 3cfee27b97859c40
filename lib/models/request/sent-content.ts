import type {
  LanguageModelV4FilePart,
  LanguageModelV4TextPart,
  LanguageModelV4ToolResultOutput,
} from '@ai-sdk/provider'
import type { Content } from '../../base/content'
import type { Wire } from '../../trace/usage-of'

const IMAGE_TYPES = /^image\/(png|jpeg|webp)$/

/** Providers refuse a request that holds half of a surrogate pair, as a cut through an emoji leaves. */
export const wellFormed = (text: string): string => text.replace(/\p{Surrogate}/gu, '\uFFFD')

interface Sent {
  text: LanguageModelV4TextPart
  images: LanguageModelV4FilePart[]
}

function convert(content: Content, withImages: boolean): Sent {
  const lines: string[] = []
  const images: LanguageModelV4FilePart[] = []
  for (const part of content) {
    if (part.type === 'text') lines.push(part.text)
    if (part.type !== 'image') continue
    const { mediaType, base64 } = part
    if (withImages && IMAGE_TYPES.test(mediaType))
      images.push({ type: 'file', mediaType, data: { type: 'data', data: base64 } })
    else lines.push(`[An image (${mediaType}) that cannot be sent to this model.]`)
  }
  const text = wellFormed(lines.join('\n'))
  // A blank block makes a request invalid.
  return { text: { type: 'text', text: text.trim() ? text : images.length ? '[Image]' : '[Empty]' }, images }
}

export function userContent(content: Content): (LanguageModelV4TextPart | LanguageModelV4FilePart)[] {
  const { text, images } = convert(content, true)
  return [text, ...images]
}

export function toolOutput(
  { content, isError }: { content: Content; isError: boolean },
  wire: Wire,
): LanguageModelV4ToolResultOutput {
  // The other wires have no error flag, and their adapters would wrap the text in JSON instead.
  const flagged = isError && (wire === 'anthropic' || wire === 'gemini')
  const { text, images } = convert(content, wire !== 'chat' && !flagged)
  if (images.length) return { type: 'content', value: [text, ...images] }
  return { type: flagged ? 'error-text' : 'text', value: text.text }
}
