export const COMMON_WORDS = new Set(
  `a about all am an and any are as at be by can did do does for from had has have how i if in is it me much my no not of on
  one or our so that the their them then there this to was we were what when which who will with would you your`.split(
    /\s+/,
  ),
)

const wordsOf = (text: string): string[] =>
  (text.toLowerCase().match(/[\p{L}\p{N}]{2,}/gu) ?? [])
    .filter((word) => !COMMON_WORDS.has(word))
    .map((word) => word.replace(/s$/, ''))

/** The texts that share a word with the query, most shared first. It knows no synonyms, so it can miss. */
export function rank(texts: readonly string[], query: string): string[] {
  const wanted = new Set(wordsOf(query))
  return texts
    .map((text) => ({ text, shared: new Set(wordsOf(text).filter((word) => wanted.has(word))).size }))
    .filter(({ shared }) => shared > 0)
    .toSorted((a, b) => b.shared - a.shared)
    .map(({ text }) => text)
}
