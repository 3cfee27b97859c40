import { removeSecrets } from './secrets'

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
