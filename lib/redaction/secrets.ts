import { findAssigned, findKeyShapes, type Secret } from './key-shapes'

export interface SecretFilter {
  /** The keys that Turnscope was given. They are removed whatever `shapes` says. */
  keys: readonly string[]
  shapes: boolean
}

/** Key-shaped and obviously fake, for faults and lessons to plant. */
export const SAMPLE_KEY = ['sk', 'proj', 'SAMPLE0not0a0real0key0SAMPLE0000'].join('-')

const SHORTEST_SECRET = 8
/** What local servers tell people to give in place of a key. */
const PLACEHOLDER = /^(?:lm-?studio|not[-_ ]?needed|anything|placeholder|(?:sk-)?no-key-required)$/i

export const removalMark = (kind: string): string => `[removed: ${kind}]`

export const kindsRemovedFrom = (text: string): string[] =>
  Array.from(text.matchAll(/\[removed: ([^\]]{1,60})\]/g), ([, kind = '']) => kind)

const inJson = (text: string) => JSON.stringify(text).slice(1, -1)

/** A request asks with the same keys for each of its values. */
let last: { keys: readonly string[]; spellings: readonly string[] } = { keys: [], spellings: [] }

/** Each key as it may be written in plain text, JSON or a URL. */
export function keySpellings(keys: readonly string[]): readonly string[] {
  if (keys.length === last.keys.length && keys.every((key, index) => key === last.keys[index])) return last.spellings
  const spellings = keys
    .map((key) => key.trim())
    .filter((key) => key.length >= SHORTEST_SECRET && !PLACEHOLDER.test(key))
    .flatMap((key) => {
      if (/^[\w.-]+$/.test(key)) return [key]
      const json = inJson(key)
      const form = new URLSearchParams({ k: key }).toString().slice(2)
      const component = encodeURIComponent(key.replace(/\p{Cs}/gu, '\ufffd'))
      const urls = [form, component, component.replaceAll('%2F', '/')]
      const lowerCase = urls.map((url) => url.replace(/%../g, (escape) => escape.toLowerCase()))
      const ascii = json.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
      return [key, json, inJson(json), json.replaceAll('/', '\\/'), ascii, ...urls, ...lowerCase]
    })
  last = { keys: [...keys], spellings: [...new Set(spellings)] }
  return last.spellings
}

/** In no order and perhaps overlapping. `spellings` come from `keySpellings`. */
export function findSecrets(text: string, spellings: readonly string[], shapes: boolean): Secret[] {
  const found = shapes ? findKeyShapes(text) : []
  for (const key of spellings)
    for (let start = text.indexOf(key); start >= 0; start = text.indexOf(key, start + key.length))
      found.push({ kind: 'configured key', start, end: start + key.length })
  return found
}

function markSecrets(text: string, secrets: Secret[], removed: string[]): string {
  let marked = ''
  let done = 0
  for (const { kind, start, end } of secrets.toSorted((a, b) => a.start - b.start)) {
    if (start >= done) {
      marked += text.slice(done, start) + removalMark(kind)
      removed.push(kind)
    }
    done = Math.max(done, end)
  }
  return marked + text.slice(done)
}

const SIGNED_PARTS: unknown[] = ['text', 'reasoning', 'call', 'hosted']

/** A provider's signature or an image's bytes, where a key shape is a coincidence and removing it would do harm. */
const isOpaque = (owner: object, name: string): boolean =>
  'type' in owner && (name === 'meta' ? SIGNED_PARTS.includes(owner.type) : name === 'base64' && owner.type === 'image')

const IMAGE_TYPE_NAMES = new Set(['media_type', 'mimeType', 'mime_type'])

/** An image as a provider's API takes it: a data URL, or `data` beside its media type. */
function isSentImage(owner: object, name: string, value: unknown): boolean {
  if (typeof value !== 'string' || (name !== 'data' && !value.startsWith('data:'))) return false
  const head = /^data:image\/[\w.+-]{1,20};base64,/.exec(value)?.[0] ?? ''
  const isImageType = ([key, type]: [string, unknown]) =>
    IMAGE_TYPE_NAMES.has(key) && typeof type === 'string' && type.startsWith('image/')
  const isImage = head !== '' || (name === 'data' && Object.entries(owner).some(isImageType))
  return isImage && !/[^A-Za-z0-9+/=]/.test(value.slice(head.length))
}

/** Replaces each secret in a JSON-like value with a mark. Whatever held none is returned as the same reference. */
export function removeSecrets<T>(value: T, filter: SecretFilter): { value: T; removed: string[] }
export function removeSecrets(value: unknown, filter: SecretFilter): { value: unknown; removed: string[] } {
  const spellings = keySpellings(filter.keys)
  const removed: string[] = []

  function cleanText(text: string, shapes: boolean, name = ''): string {
    if (text.length < SHORTEST_SECRET) return text
    const secrets = findSecrets(text, spellings, shapes).concat(shapes ? findAssigned(name, text) : [])
    return secrets.length > 0 ? markSecrets(text, secrets, removed) : text
  }

  function clean(node: unknown, shapes: boolean, name?: string): unknown {
    if (typeof node === 'string') return cleanText(node, shapes, name)
    if (typeof node !== 'object' || node === null) return node
    const before = removed.length
    if (Array.isArray(node)) {
      const items = node.map((item) => clean(item, shapes))
      return removed.length === before ? node : items
    }
    const entries = Object.entries(node).map(([key, child], index) => {
      const cleanKey = cleanText(key, shapes)
      // The place keeps two names apart that lost different secrets of one kind.
      const newKey = cleanKey === key ? key : `${cleanKey} ${index + 1}`
      return [newKey, clean(child, shapes && !isOpaque(node, key) && !isSentImage(node, key, child), key)]
    })
    return removed.length === before ? node : Object.fromEntries(entries)
  }

  return { value: clean(value, filter.shapes), removed }
}

/** For text that no person's keys go with, such as the message of a fault. */
export const withoutKeyShapes = <T>(value: T): T => removeSecrets(value, { keys: [], shapes: true }).value

/** Removes the secrets that Turnscope was given, and text that is shaped like a key. */
export interface Redactor {
  /** As they are now: a server that signs in gains a token while a turn runs. */
  keys: () => string[]
  /** With `shapes` off, only the keys are removed. `removed` has the kind of each secret. */
  redact<T>(value: T, options?: { shapes: boolean }): { value: T; removed: string[] }
}

export const redactorOf = (keys: Redactor['keys']): Redactor => ({
  keys,
  redact: (value, { shapes } = { shapes: true }) => removeSecrets(value, { keys: keys(), shapes }),
})
