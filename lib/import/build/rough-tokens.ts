import fitted from './rough-tokens.json'

/** Small letters, capitals, digits, the space, other white space, and the rest of ASCII. */
export const CHARACTER_KINDS = [/[a-z]/, /[A-Z]/, /\d/, / /, /\s/, /./]
export const KIND_OF = Uint8Array.from({ length: 128 }, (_, code) =>
  CHARACTER_KINDS.findIndex((kind) => kind.test(String.fromCharCode(code))),
)
export const CAPITAL = 1
export const LINE_END = 4

/**
 * Hundredths of a token that a character adds: a row for the kind before it, a column for its own. `OTHER_ADDS` is for one
 * outside ASCII. `node scripts/fit-rough-tokens.js` fits both to the o200k count.
 */
const ADDS = Uint8Array.from(fitted.adds.flat())
const OTHER_ADDS = fitted.otherAdds

/** The fit says nothing of text in other scripts or in capitals, or of long runs of one kind of character. */
const MOST_OTHERS = 1 / 25
const MOST_CAPITALS = 1 / 4
const FEWEST_TOKENS = 1 / 7

/** About how many tokens a text has, in one quick pass. Undefined for a text that only a tokenizer can size. */
export function roughTokens(text: string): number | undefined {
  let hundredths = 0
  let others = 0
  let capitals = 0
  let before = LINE_END
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at)
    if (code > 127) others++
    else {
      const kind = KIND_OF[code] ?? 0
      hundredths += ADDS[before * CHARACTER_KINDS.length + kind] ?? 0
      if (kind === CAPITAL) capitals++
      before = kind
    }
  }
  const tokens = (hundredths + others * OTHER_ADDS) / 100
  const isUsual = others <= text.length * MOST_OTHERS && capitals <= text.length * MOST_CAPITALS
  return isUsual && tokens >= text.length * FEWEST_TOKENS ? tokens : undefined
}
