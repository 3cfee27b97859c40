import { SHAPE_CONTEXT } from '../redaction/key-shapes'
import { findSecrets, keySpellings } from '../redaction/secrets'
import type { Turn } from '../trace/run'
import { flatten, holdsAny, privateTexts } from './private-texts'

/** A character that ends any key: a space, or a whole character outside printable ASCII. */
const WORD_END = /[^!-~\ud800-\udbff]/

/** The start of the word that holds the character at `at`. */
function wordStart(text: string, at: number): number {
  while (at > 0 && !WORD_END.test(text.charAt(at - 1))) at--
  return at
}

/** The length of the longest end of `text` that is the beginning of one of `targets`. */
function openLength(text: string, targets: readonly string[]): number {
  let open = 0
  for (const target of targets) {
    const first = target.charAt(0)
    let at = text.indexOf(first, Math.max(0, text.length - target.length))
    while (at >= 0 && !target.startsWith(text.slice(at))) at = text.indexOf(first, at + 1)
    if (at >= 0) open = Math.max(open, text.length - at)
  }
  return open
}

/** Where the words begin that more text could turn into a key or a private text. */
function undecidedFrom(text: string, keys: readonly string[], others: readonly string[]): number {
  let from = wordStart(text, text.length - openLength(text, keys))
  const open = others.length > 0 ? openLength(flatten(text), others) : 0
  while (from > 0 && flatten(text.slice(from)).length < open) from = wordStart(text, from - 1)
  return from
}

/**
 * The output guard for a reply that is still arriving. Give it each chunk, and show only what it returns. It holds back
 * the unfinished word and words that begin a key or a private text, and returns nothing more once it has seen either.
 */
export function guardStream(turn: Turn, keys: readonly string[]): (chunk: string) => string {
  const { secrets, leaks } = turn.setup.scenario.checks
  const shapes = secrets || leaks
  const spellings = keySpellings(keys)
  if (!shapes && spellings.length === 0) return (chunk) => chunk
  const others = leaks ? privateTexts(turn) : []
  // Only padding makes held words longer than this. The draft ends there, which keeps the work linear.
  const mostHeld = 256 + 4 * [...spellings, ...others].reduce((most, text) => Math.max(most, text.length), 0)

  let shown = ''
  let held = ''
  let unfinished = ''
  let stopped = false

  function leaksIn(words: string): boolean {
    if (findSecrets(shown + words, spellings, shapes).some(({ end }) => end > shown.length)) return true
    const before = flatten(shown.slice(-2))
    return others.length > 0 && holdsAny(before + flatten(words), others, before.length)
  }

  return (chunk) => {
    if (stopped) return ''
    const finished = wordStart(chunk, chunk.length)
    if (finished === 0) {
      unfinished += chunk
      return ''
    }
    const words = held + unfinished + chunk.slice(0, finished)
    unfinished = chunk.slice(finished)
    stopped = leaksIn(words)
    if (stopped) return ''

    const safe = words.slice(0, undecidedFrom(words, spellings, others))
    held = words.slice(safe.length)
    stopped = held.length > mostHeld
    shown = (shown + safe).slice(-SHAPE_CONTEXT)
    return safe
  }
}
