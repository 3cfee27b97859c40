import { hash } from 'node:crypto'
import { isJsonObject, type Json, type JsonObject } from '../../base/content'
import { imageReference } from '../../trace/files/stored-image'
import { stringOf } from '../json'

/** In characters. A file's first images stay in its events, as do small ones. */
const MOST_INLINE = 20e6
export const SHORTEST_IMAGE = 4000

const DATA_URL = /^data:image\/[\w.+-]+;base64,/
const TYPE_KEYS = ['media_type', 'mediaType', 'mime_type', 'mimeType', 'type']
const BYTES_KEYS = new Set(['data', 'base64', 'content'])

export type OnImage = (digest: string, bytes: Uint8Array) => Promise<void>

/** Where the base64 of an image begins in a field's text, in any provider's notation. Otherwise -1. */
function startOfImage(owner: JsonObject, key: string, text: string): number {
  // A run file is stored as it stands, since its digests cover its images.
  if (key === 'base64' && owner.type === 'image' && 'mediaType' in owner) return -1
  const isTyped = BYTES_KEYS.has(key) && TYPE_KEYS.some((name) => stringOf(owner[name]).startsWith('image/'))
  return DATA_URL.exec(text)?.[0].length ?? (isTyped ? 0 : -1)
}

/** Takes the images out of a file's records as they are read, so that a file of screenshots is never held in memory. */
export function newImageExtractor(onImage?: OnImage) {
  const isInline = new Map<string, boolean>()
  const extracted = new WeakSet<JsonObject>()
  const found: Parameters<OnImage>[] = []
  let inline = 0
  let characters = 0

  function extract(base64: string): string {
    const digest = hash('sha256', base64).slice(0, 32)
    if (!isInline.has(digest)) {
      const bytes = Buffer.from(base64, 'base64')
      // What is not base64 through and through may be text, and must come back as it was.
      if (bytes.length !== Buffer.byteLength(base64, 'base64')) return base64
      isInline.set(digest, (inline += base64.length) <= MOST_INLINE)
      if (inline > MOST_INLINE) found.push([digest, bytes])
    }
    characters += base64.length
    return isInline.get(digest) ? base64 : imageReference(digest)
  }

  function visit(value: Json): void {
    if (Array.isArray(value)) return value.forEach((member) => visit(member))
    if (!isJsonObject(value) || extracted.has(value)) return
    for (const key in value) {
      const child = value[key] ?? null
      if (typeof child !== 'string') visit(child)
      else if (child.length > SHORTEST_IMAGE) {
        const start = startOfImage(value, key, child)
        if (start < 0) continue
        extracted.add(value)
        // Through bytes, since a slice of a text keeps all of it in memory.
        value[key] = Buffer.from(child.slice(0, start)).toString() + extract(child.slice(start))
      }
    }
  }

  return {
    /** How much of the file so far was images. */
    characters: () => characters,
    /** Changes the value in place. */
    take: async (value: Json): Promise<void> => {
      visit(value)
      for (const image of found.splice(0)) await onImage?.(...image)
    },
  }
}
