export const [QUOTE = 0, BACKSLASH, COMMA, COLON, OPEN_LIST, CLOSE_LIST, OPEN_OBJECT, CLOSE_OBJECT] =
  Buffer.from('"\\,:[]{}')

export const isOpening = (byte?: number) => byte === OPEN_LIST || byte === OPEN_OBJECT
export const isClosing = (byte?: number) => byte === CLOSE_LIST || byte === CLOSE_OBJECT

/**
 * Where the string that opens at `start` closes, or the end of the bytes. A quote is escaped if an odd number of
 * backslashes stand before it.
 */
export function closingQuote(bytes: Buffer, start: number): number {
  for (let at = start; (at = bytes.indexOf(QUOTE, at + 1)) > 0;) {
    let before = at - 1
    while (bytes[before] === BACKSLASH) before--
    if ((at - before) % 2 === 1) return at
  }
  return bytes.length
}
