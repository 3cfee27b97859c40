import { memoize } from '../../base/memoize'
import { type Redactor } from '../../redaction/secrets'
import type { Part } from './parts'
import { type Masked, maskerOf } from './varies'

const REMOVAL_MARK = /\[removed: [^\]]{1,60}\]/g
const REMOVED = '<secret>'

/** Whether `sent` is `recorded` with any one word where a secret was, such as the stand-in that CI has for it. */
function fitsAroundSecrets(recorded: string, sent: string): boolean {
  const [first = '', ...rest] = recorded.split(REMOVED)
  if (!sent.startsWith(first)) return false
  let at = first.length
  for (const [index, piece] of rest.entries()) {
    const found = index === rest.length - 1 ? sent.length - piece.length : sent.indexOf(piece, at)
    if (found < at || !sent.startsWith(piece, found) || /[\s"]/.test(sent.slice(at, found))) return false
    at = found + piece.length
  }
  return at === sent.length
}

export interface Comparer {
  /** The text without its secrets and what varies. */
  masked: (text: string) => Masked
  isSame: (recorded?: Part, sent?: Part) => boolean
}

export function comparerOf(varies: string[], folders: string[], redactor: Redactor): Comparer {
  const mask = maskerOf(varies, folders)
  const masked = memoize(
    (text: string) => mask(redactor.redact(text).value.replace(REMOVAL_MARK, REMOVED)),
    new Map<string, Masked>(),
  )
  return {
    masked,
    isSame(recorded, sent) {
      if (!recorded || recorded.place !== sent?.place) return false
      if (recorded.text === sent.text) return true
      return fitsAroundSecrets(masked(recorded.text).text, masked(sent.text).text)
    },
  }
}
