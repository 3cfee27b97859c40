import { preview } from '../../base/format'
import { InputError } from '../../base/input-error'
import { literal, Pattern } from '../../base/pattern'
import { withDeadline } from '../../base/with-deadline'

/** The start of a word, which in JSON may follow an escape such as `\n`. */
const START = String.raw`(?<!(?<!\\)[a-zA-Z\d])`
const END = String.raw`(?![a-zA-Z\d])`

const IDS = [
  String.raw`[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}`,
  String.raw`(?<!\d\.)[\da-f]{8,256}`,
  String.raw`[a-z]{2,12}[_-](?=[a-z]{0,64}\d)[a-z\d]{12,128}`,
]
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
  ['id', new RegExp(`${START}(?:${IDS.join('|')})${END}`, 'gi')],
  ['date', new RegExp(String.raw`${START}${WEEKDAY}(?:${DATES.join('|')})(?:(?:T|,? |,? at )${CLOCK})?(?!\d)`, 'g')],
  ['time', new RegExp(String.raw`(?<!\d)(?:${CLOCK}|1\d{9}(?:\d{3}|\.\d+)?)(?!\d)`, 'g')],
  ['duration', /(?<![\d.])\d+(?:\.\d+)? ?(?:[nµum]?s|secs?|(?:milli)?seconds?|mins?|minutes?)\b/g],
  ['temp', /(?:(?:\/private)?\/(?:tmp|var\/folders\/[\w+-]+\/[\w+-]+\/T)\/|\\Temp\\+)[\w.-]+/g],
  ['number', /\d+(?:[.,]\d+)*/g],
])

export const KIND_NAMES = [...KINDS.keys()]

/** Reads a regular expression, or kinds with commas between. A bare word that is no kind is taken for a slip. */
export function readVaries(given: string): string[] {
  const kinds = given.split(',').map((word) => word.trim().toLowerCase())
  if (kinds.every((kind) => KINDS.has(kind))) return kinds
  if (!/^[a-z,]*$/.test(kinds.join()) && Pattern.safeParse(sourceOf(given)).success) return [given]
  throw new InputError(
    `What varies is one of ${KIND_NAMES.join(', ')}, or a regular expression such as '/order-\\d+/'. "${preview(given)}" is neither.`,
  )
}

const sourceOf = (given: string) => /^\/(.+)\/$/s.exec(given)?.[1] ?? given

/** A folder as text holds it: plainly, inside JSON, and as Claude Code names a project. */
export const spellingsOf = (folder: string): string[] => [
  folder,
  JSON.stringify(folder).slice(1, -1),
  `projects/${folder.replace(/[^a-z\d]/gi, '-')}`,
]

/** Matches any of the texts where it is not part of a longer word or name, the longest first. */
export function wholeTexts(texts: Iterable<string>): RegExp {
  const sources = [...texts]
    .filter(({ length }) => length > 3)
    .toSorted((a, b) => b.length - a.length)
    // The folder /app is not in ./app or /app-old.
    .map((text) => (text.startsWith('/') ? String.raw`(?<![.~}])${literal(text)}(?![-_]|\.\w)` : literal(text)))
  return new RegExp(`${START}(?:${sources.join('|') || '(?!)'})${END}`, 'g')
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
  return (given) => {
    const values: string[] = []
    const text = rules.reduce((rest, [name, pattern]) => {
      const mask = () =>
        rest.replace(pattern, (value) => {
          if (value && name !== 'folder') values.push(value)
          return value && `<${name}>`
        })
      return name === 'varies' ? withDeadline(`The pattern /${preview(pattern.source)}/`, mask) : mask()
    }, given)
    return { text, values }
  }
}
