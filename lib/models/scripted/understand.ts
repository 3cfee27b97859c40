import { parseWording, type TemplatePart, type Template } from '../../scenario/wording'
import { SLOTS } from './slots'

export type Values = Record<string, string>

/** One way to read the message as far as the word at `at`. */
interface Reading {
  at: number
  values: Values
}

const MOST_WORDS = 80

/** These change no meaning, so a wording need not name them. Inside a slot they count. */
const SKIPPED = new Set([
  'the',
  'a',
  'an',
  'please',
  'pls',
  'kindly',
  'just',
  'exactly',
  '.',
  ',',
  '?',
  '!',
  ':',
  ';',
  '`',
])

const OPENING =
  parseWording(`[hi|hello|hey] [there] [ok|okay|alright|thanks|great|sorry] [so|now|and|also|next|quick question]
  [(can|could|would|will) you|i (want|need|would like) [you] to|go ahead and|let us|help me]`)
const CLOSING = parseWording('[for me] [thanks|thank you|cheers]')
const WHAT = parseWording(`[(tell|remind) me|do you know|know|let me know|find out|check] (what|how much) (is|are)
  | (tell|show|give|get|find) [me] | (can|could|may) i (see|have|get|check) | i (need|want|would like)
  | do you know | know | let me know | remind me [of] | see | check | look up | find out | work out | calculate | compute | display`)

const SHORT_FORMS = new Map(Object.entries({ "i'd": 'would', "i'm": 'am', "i've": 'have', "let's": 'us' }))

/** A date, a number, a word or path, a possessive, or any other character: nothing in a message is lost. */
const WORD = /\d{4}-\d\d-\d\d|[.,]?\d+(?:[.,]\d+)*|x(?=\d)|\p{L}[\p{L}\d_]*(?:[./][\p{L}\d_]+)*|'s\b|\S/gu

const wordsOf = (message: string): string[] =>
  message
    .replaceAll('’', "'")
    .replace(/\b(what|where|who|how|when)'?s\b/gi, '$1 is')
    .replace(/\b(\w+)'\w+/g, (form, stem: string) => {
      const long = SHORT_FORMS.get(form.toLowerCase())
      return long ? `${stem} ${long}` : form
    })
    .replace(/(?<=\p{L})-(?=\p{L})/gu, ' ')
    .match(WORD) ?? []

/** Whether a sum is only part of some other notation, as in `a - 2 + 3` and `2 + 3!`. */
const isPartOfMore = (words: string[], from: number, to: number) => words[from - 1] === 'a' || words[to] === '!'

function readerOf(typed: string[], phrases: Values) {
  const words = typed.map((word) => word.toLowerCase())
  /** Where the next word may be: here, or past skipped ones. */
  const starts = (at: number): number[] => [at, ...(SKIPPED.has(words[at] ?? '') ? starts(at + 1) : [])]

  function fill({ name, kind }: Extract<TemplatePart, { type: 'slot' }>, from: number, values: Values): Reading[] {
    return words.slice(from).flatMap((_, index) => {
      const at = from + index + 1
      const found = SLOTS[kind](words.slice(from, at), typed.slice(from, at).join(' '))
      if (found === undefined || (kind === 'sum' && isPartOfMore(words, from, at))) return []
      const named = Object.entries(typeof found === 'string' ? { '': found } : found)
      return { at, values: { ...values, ...Object.fromEntries(named.map(([suffix, text]) => [name + suffix, text])) } }
    })
  }

  function step(part: TemplatePart, reading: Reading): Reading[] {
    const { at, values } = reading
    switch (part.type) {
      case 'word':
        return starts(at).flatMap((start) => (words[start] === part.text ? { at: start + 1, values } : []))
      case 'slot':
        return starts(at).flatMap((start) => fill(part, start, values))
      case 'value': {
        const value = part.value.replace(/\$(\w+)/g, (whole, name: string) => values[name] ?? whole)
        return [{ at, values: { ...values, [part.name]: value } }]
      }
      case 'phrase': {
        const source = phrases[part.name]
        return read(source === undefined ? WHAT : parseWording(source, phrases), [reading])
      }
      default:
        return read(part.of, [reading])
    }
  }

  const read = (wording: Template, from: Reading[]): Reading[] =>
    wording.flatMap((parts) => parts.reduce((readings, part) => readings.flatMap((each) => step(part, each)), from))

  return { read, isWhole: ({ at }: Reading) => starts(at).includes(words.length) }
}

/** The slots' values, if the wordings account for every word of the message and can be read in only one way. */
export function understand(message: string, wordings: readonly string[], phrases: Values = {}): Values | undefined {
  const words = wordsOf(message)
  if (words.length > MOST_WORDS) return undefined
  const { read, isWhole } = readerOf(words, phrases)
  const opened = read(OPENING, [{ at: 0, values: {} }])
  const [first, ...others] = read(
    CLOSING,
    read(
      wordings.flatMap((source) => parseWording(source, phrases)),
      opened,
    ),
  ).filter(isWhole)
  const agrees = ({ values }: Reading) => Object.entries(values).every(([name, text]) => first?.values[name] === text)
  return others.every(agrees) ? first?.values : undefined
}
