import { preview } from '../../base/format'
import { InputError } from '../../base/input-error'
import { literal, Pattern } from '../../base/pattern'
import { withDeadline } from '../../base/with-deadline'

const MONTH = String.raw`(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?`
const WEEKDAY = String.raw`(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?`
const DAY = String.raw`\d\d?(?:st|nd|rd|th)?`
const CLOCK = String.raw`\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:\s?[AaPp][Mm]\b)?(?:Z| ?(?:UTC|GMT)| ?[+-]\d\d:?\d\d)?`
const DATES = [
  String.raw`\d{4}[-/]\d\d?[-/]\d\d?`,
  String.raw`\d\d?[/.]\d\d?[/.]\d{4}`,
  `${MONTH} +${DAY}(?:,? (?:${CLOCK} )?\\d{4})?`,
  `${DAY} ${MONTH}(?:,? \\d{4})?`,
]

/** In the order that they are applied, the narrower first. */
const KINDS = new Map([
  // A UUID, eight or more hex digits, or a prefix and twelve or more letters and digits.
  [
    'id',
    /(?<![a-z\d])(?:[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}|[\da-f]{8,256}|[a-z]{2,12}[_-](?=[a-z]{0,64}\d)[a-z\d]{12,128})(?![a-z\d])/gi,
  ],
  ['date', new RegExp(String.raw`\b${WEEKDAY}(?:${DATES.join('|')})(?:(?:T|,? |,? at )${CLOCK})?(?!\d)`, 'g')],
  ['time', new RegExp(String.raw`(?<!\d)(?:${CLOCK}|1\d{9}(?:\d{3}|\.\d+)?)(?!\d)`, 'g')],
  ['duration', /(?<![\d.])\d+(?:\.\d+)? ?(?:[nµum]?s|secs?|(?:milli)?seconds?|mins?|minutes?)\b/g],
  ['temp', /(?:(?:\/private)?\/(?:tmp|var\/folders\/[\w+-]+\/[\w+-]+\/T)\/|\\Temp\\+)[\w.-]+/g],
  ['number', /\d+(?:[.,]\d+)*/g],
])

export const KIND_NAMES = [...KINDS.keys()]

/** Throws unless it is a kind or a regular expression. A bare word that is no kind is taken for a slip. */
export function checkVaries(given: string): string {
  if (KINDS.has(given) || (!/^[a-z]*$/i.test(given) && Pattern.safeParse(sourceOf(given)).success)) return given
  throw new InputError(
    `What varies is one of ${KIND_NAMES.join(', ')}, or a regular expression such as '/order-\\d+/'. "${preview(given)}" is neither.`,
  )
}

const sourceOf = (given: string) => /^\/(.+)\/$/s.exec(given)?.[1] ?? given

/** A folder as text holds it: plainly, inside JSON, and as Claude Code names a project. */
export const spellingsOf = (folder: string): string[] => [
  folder,
  JSON.stringify(folder).slice(1, -1),
  folder.replace(/[^a-z\d]/gi, '-'),
]

/** Matches any of the texts where it is not part of a longer word, the longest first. It may follow an escape such as `\n`. */
export function wholeTexts(texts: Iterable<string>): RegExp {
  const sorted = [...texts].filter(({ length }) => length > 3).toSorted((a, b) => b.length - a.length)
  return new RegExp(String.raw`(?<!(?<!\\)[a-zA-Z\d])(?:${sorted.map(literal).join('|') || '(?!)'})(?![a-zA-Z\d])`, 'g')
}

export interface Masked {
  /** With a name such as `<date>` in place of each value that varies. */
  text: string
  values: string[]
}

export function maskerOf(varies: string[], folders: string[] = []): (text: string) => Masked {
  const own = varies.filter((given) => !KINDS.has(given))
  const rules: [name: string, pattern: RegExp][] = [
    ['folder', wholeTexts(folders.flatMap(spellingsOf))],
    ...own.map((given): [string, RegExp] => ['varies', new RegExp(sourceOf(given), 'g')]),
    ...[...KINDS].filter(([name]) => varies.includes(name)),
  ]
  function mask(given: string): Masked {
    const values: string[] = []
    const text = rules.reduce(
      (rest, [name, pattern]) =>
        rest.replace(pattern, (value) => {
          if (value && name !== 'folder') values.push(value)
          return value && `<${name}>`
        }),
      given,
    )
    return { text, values }
  }
  return own.length > 0 ? (text) => withDeadline('A pattern for what varies', () => mask(text)) : mask
}
