import { type TextRange, rangeOfMatch } from './sources'

export interface AmountFigure extends TextRange {
  type: 'amount'
  /** Without its sign, which prose often gives in words. */
  value: number
  /** The number as written, before a scale such as "million". */
  written: number
  /** What its last digit is worth. */
  unit: number
  percent: boolean
}

/** A date, a time or an id. Two are the same when the first of one's `keys` is among the other's. */
export interface LabelFigure extends TextRange {
  type: 'label'
  keys: string[]
}

export type Figure = AmountFigure | LabelFigure

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')
const MONTH = String.raw`(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)\b`
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?\b`
const YEAR = String.raw`(?:,? (?:19|20)\d\d\b)?`
const HALF_DAY = String.raw` ?[AaPp]\.?[Mm]\b`
const SCALES: Record<string, number> = {
  k: 1e3,
  thousand: 1e3,
  m: 1e6,
  million: 1e6,
  b: 1e9,
  bn: 1e9,
  billion: 1e9,
  trillion: 1e12,
}

const FIGURE = new RegExp(
  [
    String.raw`(\d{4}-\d\d-\d\d(?!\d)T?|\d\d?/\d\d?/\d{4}\b|${MONTH}\.? ${DAY}${YEAR}|\d\d?(?:st|nd|rd|th)? (?:of )?${MONTH}${YEAR})`,
    String.raw`(\d\d?:\d\d(?::\d\d(?:\.\d{1,9})?)?(?!\d)(?:${HALF_DAY})?|\d\d?${HALF_DAY})`,
    String.raw`(\d{1,9}(?:\.\d{1,9}){2,5}|\b(?!USD|EUR|GBP)[A-Za-z]{1,40}(?<!\\[nrt])(?:_|(?<=[A-Z])-)?\d[\w-]{0,80}|\d{1,40}[A-Za-z]{1,8}\d[\w-]{0,80}|\d{16}\d*)`,
    String.raw`((?:\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d+)(?:\.\d{1,20})?)( ?%| percent\b| (?:thousand|[mb]illion|trillion)\b|(?:[kKMB]|bn)\b)?`,
  ].join('|'),
  'g',
)

function dateKeys(text: string): string[] {
  const [first, second, third] = (text.match(/\d+/g) ?? []).map(Number)
  const named = MONTHS.findIndex((month) => text.toLowerCase().includes(month)) + 1
  const keys = (year?: number, month?: number, day?: number) =>
    year ? [`${year}-${month}-${day}`, `${month}-${day}`] : [`${month}-${day}`]
  if (named) return keys(second, named, first)
  return text.includes('/')
    ? [...keys(third, first, second), ...keys(third, second, first)]
    : keys(first, second, third)
}

function timeKeys(text: string): string[] {
  const [hour = 0, minute = 0] = (text.match(/\d+/g) ?? []).map(Number)
  const exact = /m/i.test(text) ? (hour % 12) + (/p/i.test(text) ? 12 : 0) : hour
  return [`${exact}:${minute}`, `${exact % 12 || 12}:${minute}`]
}

export function* readFigures(text: string): Generator<Figure> {
  for (const match of text.matchAll(FIGURE)) {
    const [, date, time, id, number = '', suffix = ''] = match
    const { start, end } = rangeOfMatch(match)
    if (date || time || id) {
      const keys = date ? dateKeys(date) : time ? timeKeys(time) : [match[0].toLowerCase()]
      yield { type: 'label', start, end, keys }
      continue
    }
    const written = Number(number.replaceAll(',', ''))
    const scale = SCALES[suffix.trim().toLowerCase()] ?? 1
    const decimals = number.includes('.') ? number.length - number.indexOf('.') - 1 : 0
    const value = scale === 1 ? written : Math.round(written * scale)
    yield {
      type: 'amount',
      start,
      end,
      value,
      written,
      unit: scale / 10 ** decimals,
      percent: /%|percent/.test(suffix),
    }
  }
}

const COUNTS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty'
const TENS = 'thirty forty fifty sixty seventy eighty ninety hundred'
const WORDS = new Map([
  ...COUNTS.split(' ').map((word, at) => [word, at] as const),
  ...TENS.split(' ').map((word, at) => [word, 30 + at * 10] as const),
  ...Object.entries({ half: 2, double: 2, twice: 2, third: 3, triple: 3, quarter: 4, fifth: 5, tenth: 10, dozen: 12 }),
])
const WORD = new RegExp(String.raw`\b(${[...WORDS.keys()].join('|')})s?\b`, 'gi')

/** The numbers that words stand for. A fraction stands for its divisor: "quarter" is 4. */
export const readNumberWords = (text: string): number[] =>
  Array.from(text.matchAll(WORD), ([, word = '']) => WORDS.get(word.toLowerCase()) ?? 0)
