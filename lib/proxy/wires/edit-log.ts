import { createCipheriv, createDecipheriv, hash, randomBytes } from 'node:crypto'
import { LRUCache } from 'lru-cache'
import type { Json } from '../../base/content'
import { messageOf } from '../../base/input-error'
import { DAY_MS } from '../../base/utc-day'
import type { EditStore } from '../../store/edit-store'

/** Since its last use. OpenAI keeps a response for as long. */
export const KEPT_DAYS = 30
/** What stays in memory is read from the store again after this time, which counts there as a use. */
const MEMORY = { maxSize: 64e6, ttl: DAY_MS }
const [CIPHER, NONCE_BYTES, TAG_BYTES] = ['aes-256-gcm', 12, 16] as const

/**
 * What the proxy changed in conversations, so that later requests repeat it byte for byte. A key is a digest of a part of
 * the conversation. The store gets neither it nor the text: each value is encrypted with its key.
 */
export interface EditLog {
  /** The values of those keys that have one. */
  read(keys: string[]): Promise<Map<string, Json>>
  /** It can be read at once. Resolves when it is stored, or that has failed and been reported. */
  write(key: string, value: Json): Promise<void>
  /** As `write`, for what can be made again: it is not stored. */
  remember(key: string, value: Json): void
  /** Resolves when every write has. */
  flush(): Promise<void>
}

export interface EditLogOptions {
  /** Logs of different scopes share nothing. */
  scope: string
  /** Without one, edits last as long as the process. */
  store?: EditStore
  onProblem?: (message: string) => void
}

export function openEditLog({ scope, store, onProblem }: EditLogOptions): EditLog {
  /** Null is a key that the store does not have. */
  const memory = new LRUCache<string, { value: Json }>(MEMORY)
  const writing = new Set<Promise<void>>()
  const idOf = (key: string) => hash('sha256', `id ${scope} ${key}`, 'base64url')
  const secretOf = (key: string) => hash('sha256', `secret ${scope} ${key}`, 'buffer')
  const keptUntil = () => Date.now() + KEPT_DAYS * DAY_MS
  const report = (error: unknown) =>
    onProblem?.(`The proxy's edits cannot be stored or read, so a restart may lose them. ${messageOf(error)}`)
  const hold = (key: string, text: string) =>
    void memory.set(key, { value: JSON.parse(text) }, { size: 200 + text.length })

  function sealed(key: string, text: string): Buffer {
    const nonce = randomBytes(NONCE_BYTES)
    const cipher = createCipheriv(CIPHER, secretOf(key), nonce)
    return Buffer.concat([nonce, cipher.update(text), cipher.final(), cipher.getAuthTag()])
  }

  function opened(key: string, bytes: Uint8Array): string {
    const cipher = createDecipheriv(CIPHER, secretOf(key), bytes.subarray(0, NONCE_BYTES))
    cipher.setAuthTag(bytes.subarray(-TAG_BYTES))
    return Buffer.concat([cipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), cipher.final()]).toString()
  }

  async function load(keys: string[]): Promise<void> {
    const rows = await store?.read(keys.map(idOf), keptUntil())
    for (const key of keys.filter((each) => !memory.has(each))) {
      const row = rows?.get(idOf(key))
      hold(key, row ? opened(key, row) : 'null')
    }
  }

  return {
    async read(keys) {
      const unknown = keys.filter((key) => !memory.has(key))
      if (unknown.length > 0) await load(unknown).catch(report)
      const values = keys.map((key) => [key, memory.get(key)?.value ?? null] as const)
      return new Map(values.filter(([, value]) => value !== null))
    },
    async write(key, value) {
      const text = JSON.stringify(value)
      hold(key, text)
      const written = store?.write(idOf(key), sealed(key, text), keptUntil()).catch(report)
      if (!written) return
      writing.add(written)
      await written
      writing.delete(written)
    },
    remember: (key, value) => hold(key, JSON.stringify(value)),
    flush: async () => void (await Promise.all(writing)),
  }
}
