const SMALL =
  `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen
  eighteen nineteen`.split(/\s+/)
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')
const SCALES = new Map(Object.entries({ million: 1e6, thousand: 1e3, k: 1e3, hundred: 100 }))

/** Commas stand only between thousands, so 1,50 is no number. */
const DIGITS = /^(?:(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?|\.\d+)$/
const EXACT_DIGITS = 15

function belowHundred([first = '', second = '', ...rest]: string[]): number {
  const tens = TENS.indexOf(first)
  const ones = SMALL.indexOf(second)
  if (!second && SMALL.includes(first)) return SMALL.indexOf(first)
  if (tens < 0 || rest.length > 0) return NaN
  return 20 + tens * 10 + (!second ? 0 : ones >= 1 && ones <= 9 ? ones : NaN)
}

function spelled(words: string[]): number {
  for (const [name, scale] of SCALES) {
    const at = words.indexOf(name)
    if (at < 0) continue
    const before = words.slice(0, at)
    const after = words.slice(at + 1)
    const times = before.join() === 'a' ? 1 : spelledNumber(before)
    const rest = after.length === 0 ? 0 : spelled(after[0] === 'and' ? after.slice(1) : after)
    // "Two thousand five" may mean 2,005 or 2,500.
    const isClear = after.length === 0 || after[0] === 'and' || rest >= scale / 10
    return isClear && times < scale && rest < scale ? Number((times * scale + rest).toPrecision(EXACT_DIGITS)) : NaN
  }
  return belowHundred(words)
}

/** The one number that all these lower-case words spell, such as 1,500 or 1.5 k or fifteen hundred. Otherwise NaN. */
export function spelledNumber(words: string[]): number {
  const [only = ''] = words
  if (words.length > 1 || !DIGITS.test(only)) return spelled(words)
  return only.replace(/\D/g, '').length > EXACT_DIGITS ? NaN : Number(only.replaceAll(',', ''))
}
