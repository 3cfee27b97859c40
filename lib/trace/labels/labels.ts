import { preview } from '../../base/format'
import { InputError } from '../../base/input-error'

export type RunLabels = Record<string, string>

export const MOST_LABELS = 32
export const MOST_LABEL_CHARS = 200
export const MOST_NOTE_CHARS = 2000

export const LABEL_KEY_WORDS = 'A label’s key is a letter, then up to 63 letters, digits and _ . - /'
export const isLabelKey = (key: string): boolean => /^\p{L}[\p{L}\p{N}_./-]{0,63}$/u.test(key)

const oneLine = (text: string) => text.replace(/[\s\p{Cc}]+/gu, ' ').trim()

/**
 * The pairs that can be labels, where the first value of a key wins. A value that is too long is left out, since one
 * that was cut short could hold part of a secret that is no longer recognised.
 */
export function labelsFrom(pairs: Iterable<readonly [key: string, value: unknown]>): RunLabels | undefined {
  const labels = new Map<string, string>()
  for (const [key, given] of pairs) {
    if (labels.size === MOST_LABELS) break
    if (labels.has(key) || !['string', 'number', 'boolean'].includes(typeof given)) continue
    const value = String(given)
    if (value.length <= MOST_LABEL_CHARS && oneLine(value) && isLabelKey(key)) labels.set(key, oneLine(value))
  }
  return labels.size > 0 ? Object.fromEntries(labels) : undefined
}

/** Reads the `KEY=VALUE` that a person typed. */
export function parseLabel(text: string): [key: string, value: string] {
  const [, key = '', value = ''] = /^(.*?) ?= ?(.*)$/.exec(oneLine(text)) ?? []
  const refuse = (why: string) => new InputError(`"${preview(text)}" is not a label. ${why}.`)
  if (!key || !value) throw refuse('Write KEY=VALUE, such as version=1.4')
  if (!isLabelKey(key)) throw refuse(LABEL_KEY_WORDS)
  if (value.length > MOST_LABEL_CHARS) throw refuse(`Its value may have up to ${MOST_LABEL_CHARS} characters`)
  return [key, value]
}
