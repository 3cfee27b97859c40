import { type Content, isJsonObject, type JsonObject, type Part, textContent } from '../../base/content'
import { fieldOf, asList, type MaybeJson, objectOf, stringOf, written } from '../json'

const TEXT_TYPES = new Set(['', 'text', 'input_text', 'output_text', 'summary_text', 'reasoning_text', 'refusal'])
const MEDIA_TYPE = /^(?:(?:input_)?(?:image|document|file|audio)(?:[_-](?:url|data))?|media|blob|uri|binary|resource)$/
const MEDIA_KEYS = ['inlineData', 'fileData']

function imageOf(part: JsonObject): Part | undefined {
  const url = stringOf(
    objectOf(part.image_url).url ?? part.image_url ?? objectOf(objectOf(part.image).image).url ?? part.image,
  )
  const [head, urlType] = /^data:(image\/[\w.+-]+);base64,/.exec(url) ?? []
  if (head && urlType) return { type: 'image', mediaType: urlType, base64: url.slice(head.length) }
  const source = objectOf(part.source ?? fieldOf(part, 'inlineData') ?? part)
  const mediaType = stringOf(fieldOf(source, 'mediaType') ?? fieldOf(source, 'mimeType'))
  const base64 = stringOf(source.data ?? source.content)
  // Secrets are not looked for in an image's bytes, so text must not pass for them.
  const isBytes = base64 !== '' && !/[^\w+/=\r\n-]/.test(base64)
  return mediaType.startsWith('image/') && isBytes ? { type: 'image', mediaType, base64 } : undefined
}

/** Undefined unless the value is a part in some provider's notation. */
export function readPart(part: MaybeJson): Part | undefined {
  if (!isJsonObject(part)) return typeof part === 'string' ? { type: 'text', text: part } : undefined
  const type = stringOf(part.type)
  const text = part.text ?? (type ? (part.content ?? part.refusal ?? part.value) : undefined)
  if (typeof text === 'string' && TEXT_TYPES.has(type)) return { type: 'text', text }
  const label = MEDIA_TYPE.test(type) ? type : MEDIA_KEYS.find((key) => fieldOf(part, key))
  return label ? (imageOf(part) ?? { type: 'opaque', label, value: part }) : undefined
}

/** A message's or a result's content. Data that is not made of parts is written as JSON, as a model is sent it. */
export function readContent(value: MaybeJson): Content {
  if (value == null) return []
  const isPart = (member: MaybeJson) => typeof member === 'object' && readPart(member) !== undefined
  if (!Array.isArray(value) || !value.some(isPart)) return textContent(written(value))
  return asList(value).map((member) => readPart(member) ?? { type: 'text', text: written(member) })
}
