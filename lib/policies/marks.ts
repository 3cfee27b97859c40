/** A number with its separators, a character of a script that has no spaces, or a word. */
const WORD =
  /\d{1,3}(?:,\d{3})+(?!\d)(?:\.\d+)?|\d+(?:\.\d+)+|[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}_])+/gu
const PHRASE_WORDS = 4
/** An argument of up to this many words is a name or a path, and no prose. */
const NAME_WORDS = 8
/** Most shorter words are grammar. */
const TOPIC_LETTERS = 6

/** 1,200.50 and 1200.5 are one number. */
const keyOf = (word: string): string =>
  /^\d+[.,]/.test(word)
    ? word
        .replaceAll(',', '')
        .replace(/^(\d+\.\d*?)0+$/, '$1')
        .replace(/\.$/, '')
    : word.toLowerCase()

export const wordKeysOf = (text: string): string[] => text.match(WORD)?.map(keyOf) ?? []

export interface Mark {
  key: string
  /** As written. */
  text: string
}

/**
 * The pieces of a model's text that it is unlikely to have written unless it had read them: numbers, names,
 * identifiers, and any four words in a row.
 */
export function marksOf(text: string, isArgument = false): Mark[] {
  const words = [...text.matchAll(WORD)]
  const keys = words.map(([word]) => keyOf(word))
  const singles = words.flatMap(({ 0: word, index }) => {
    const before = text.slice(Math.max(0, index - 8), index)
    const leads = /(^|[\n.!?:])[\s*#>"“-]*$/.test(index > 8 ? `x${before}` : before)
    const isListNumber = leads && /^\d\d?[.)]\s/.test(text.slice(index, index + 4))
    const isName =
      word.length > 1 && (/.\p{Lu}|_/u.test(word) || (/^\p{Lu}/u.test(word) && (!leads || words.length <= 3)))
    const telling = /\d/.test(word)
      ? !isListNumber
      : isName || (isArgument && words.length <= NAME_WORDS && word.length > 2)
    return telling ? { key: keyOf(word), text: word } : []
  })
  const phrases = words.slice(PHRASE_WORDS - 1).map((last, at) => ({
    key: keys.slice(at, at + PHRASE_WORDS).join(' '),
    text: text.slice(words[at]?.index, last.index + last[0].length),
  }))
  return [...singles, ...phrases]
}

/**
 * What a question is about: a number with the word before it, as in `zone 57`, its other numbers and names, and the
 * longer words that the answer repeats.
 */
export function subjectsOf(question: string, answer: string): Mark[] {
  const words = [...question.matchAll(WORD)].map(({ 0: text, index }) => ({ key: keyOf(text), text, index }))
  const repeated = new Set(wordKeysOf(answer))
  const numbered = words.flatMap(({ key, text, index }, at) => {
    const before = words[at - 1]
    if (!before || !/^\d/.test(key)) return []
    return { key: `${before.key} ${key}`, text: question.slice(before.index, index + text.length) }
  })
  const telling = marksOf(question).filter(({ key }) => !key.includes(' '))
  return [...numbered, ...telling, ...words.filter(({ key }) => key.length >= TOPIC_LETTERS && repeated.has(key))]
}

/** A function that gives those of the keys that a text holds, in one pass over it. */
export function markFinder(keys: ReadonlySet<string>): (text: string) => Set<string> {
  const endings = new Set([...keys].map((key) => key.slice(key.lastIndexOf(' ') + 1)))
  return (text) => {
    const found = new Set<string>()
    const recent: string[] = []
    // In JSON a line break is an escape, whose letter would join the next word.
    for (const [word] of text.replace(/\\[nrt]/g, ' ').matchAll(WORD)) {
      const key = keyOf(word)
      if (recent.push(key) > PHRASE_WORDS) recent.shift()
      // 100,200 may be a list or a row of CSV.
      if (word.includes(',')) for (const part of word.split(',').map(keyOf)) if (keys.has(part)) found.add(part)
      if (endings.has(key))
        for (const each of [key, recent.slice(-2).join(' '), recent.join(' ')]) if (keys.has(each)) found.add(each)
    }
    return found
  }
}
