import { stripVTControlCharacters } from 'node:util'
import { removeSecrets } from '../../redaction/secrets'
import type { LogEntry } from './status'

export const MAX_MESSAGE_MEGABYTES = 32
const MAX_ENTRIES = 200
const MAX_ENTRY_CHARACTERS = 4000
const MAX_STDERR_CHARACTERS = 32_000
/** Text is held this far past a cut until its secrets are removed, so that no cut leaves half of one. */
const MARGIN = 16_000

const RESTART = '\n[started again]\n'

export type ServerLog = ReturnType<typeof createServerLog>

/** The end of a server's standard error and of its protocol traffic. */
export function createServerLog(secretValues: () => string[]) {
  const entries: LogEntry[] = []
  let stderr = ''

  const clean = <Value>(value: Value): Value => removeSecrets(value, { keys: secretValues(), shapes: true }).value

  const errorText = () => clean(stripVTControlCharacters(stderr)).slice(-MAX_STDERR_CHARACTERS)

  return {
    clean,
    add(kind: LogEntry['kind'], text: string, method: string | null = null): void {
      const start = clean(text.slice(0, MAX_ENTRY_CHARACTERS + MARGIN))
      const entry = { at: Date.now(), kind, method: method && clean(method.slice(0, 200)), characters: text.length }
      entries.push({ ...entry, text: start.slice(0, MAX_ENTRY_CHARACTERS) })
      if (entries.length > MAX_ENTRIES) entries.shift()
    },
    addStderr(text: string): void {
      stderr = (stderr + text).slice(-MAX_STDERR_CHARACTERS - MARGIN)
    },
    entries: (): LogEntry[] => [...entries],
    stderr: errorText,
    /** Sets what follows apart from what an earlier process wrote. */
    restart(): void {
      if (stderr && !stderr.endsWith(RESTART)) stderr += RESTART
    },
    /** What the last process wrote last, on one line. A stack's frames would crowd out its message. */
    lastWords(): string {
      const lines = errorText().split(RESTART).at(-1)?.split('\n') ?? []
      const words = lines
        .filter((line) => !/^\s+at /.test(line))
        .join(' ')
        .replace(/\s+/g, ' ')
        .trim()
      return words.length > 400 ? `…${[...words].slice(-400).join('')}` : words
    },
  }
}
