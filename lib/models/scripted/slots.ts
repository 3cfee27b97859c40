import { z } from 'zod'
import { DAY_MS, utcDayOf } from '../../base/utc-day'
import type { SlotKind } from '../../scenario/wording'
import { WEEKDAYS } from '../../scenario/sample-data'
import { spelledNumber } from './read-number'
import { readSum } from './read-sum'

/** What a slot makes of some words: its value, and any further values by the suffix of their names. */
type Reader = (words: string[], typed: string) => string | Record<string, string> | undefined

const NEAR_DAYS = ['yesterday', 'today', 'tomorrow']
const DAYS = [...NEAR_DAYS, ...WEEKDAYS.map((day) => day.toLowerCase())]

/** Words that capitals do not turn into a name or a ticker. */
const NOT_NAMES = new Set([
  ...DAYS,
  ...`no not never none nobody noone nothing neither me myself my you yourself him her them us it this that someone somebody
  anyone anybody everyone everybody each all both who back out off up in to for only about around under over again twice
  double half later now tonight daily weekly monthly minus plus dollars euros pounds cents usd eur gbp`.split(/\s+/),
])

/** By their place in the list, from 2. */
const PARTS = 'half third quarter fifth sixth seventh eighth ninth tenth'.split(' ')
const SYNONYMS = new Map(Object.entries({ halves: 'halfs', fourth: 'quarter', fourths: 'quarters' }))

function topAndBottom(words: string[]): [number, number] {
  const percent = /^(.+) (?:%|percent|per cent)$/.exec(words.join(' '))?.[1]
  if (percent) return [spelledNumber(percent.split(' ')), 100]
  if (words.length === 3 && words[1] === '/') return [spelledNumber(words.slice(0, 1)), spelledNumber(words.slice(2))]
  const top = words.length === 1 ? 1 : spelledNumber(words.slice(0, -1))
  const last = words.at(-1) ?? ''
  // The plural tells "twenty fifths" from "a twenty-fifth".
  const place = PARTS.findIndex((part) => (SYNONYMS.get(last) ?? last) === (top === 1 ? part : `${part}s`))
  return [top, place < 0 ? NaN : place + 2]
}

const fraction: Reader = (words, typed) => {
  const [top, bottom] = topAndBottom(words)
  if (!Number.isFinite(top / bottom)) return undefined
  const steps = top === 1 ? `/ ${bottom}` : `* ${top} / ${bottom}`
  return { '': typed.toLowerCase().replace(/ (?=%)| ?(\/) ?/g, '$1'), _steps: steps, _value: String(top / bottom) }
}

const numberIf =
  (isFit: (value: number, typed: string) => boolean): Reader =>
  (words, typed) => {
    const value = spelledNumber(words)
    return value >= 0 && isFit(value, typed) ? String(value) : undefined
  }

const wordLike =
  (shape: RegExp): Reader =>
  (_, typed) =>
    shape.exec(typed)?.[0]

const nameLike =
  (shape: RegExp): Reader =>
  (words, typed) =>
    NOT_NAMES.has(typed.toLowerCase()) || spelledNumber(words) >= 0 ? undefined : shape.exec(typed)?.[0]

export const SLOTS: Record<SlotKind, Reader> = {
  number: numberIf((value) => value > 0),
  count: numberIf((value, typed) => Number.isInteger(value) && value > 0 && !/\.\d+$/.test(typed)),
  // 1.500 is fifteen hundred in much of the world.
  money: numberIf((_, typed) => !/\.\d{3}/.test(typed)),
  fraction,
  sum: readSum,
  digits: wordLike(/^\d+$/),
  name: nameLike(/^\p{Lu}\p{Ll}+$/u),
  ticker: nameLike(/^[A-Z]{2,5}$/),
  id: (words) => /^[a-z]+_\d+$/.exec(words.join(' '))?.[0],
  path: wordLike(/^[\w./]+\/[\w.]+\.\w+$/),
  day: (words) => [words.join(' ')].find((day) => DAYS.includes(day) || z.iso.date().safeParse(day).success),
}

/** The date of a `day` slot's value. A weekday is the next such day, which may be today. */
export function dateOf(day: string, today: string): string {
  if (!DAYS.includes(day)) return day
  const from = new Date(today)
  const weekday = DAYS.indexOf(day) - NEAR_DAYS.length
  const ahead = weekday < 0 ? NEAR_DAYS.indexOf(day) - 1 : (weekday - from.getUTCDay() + 7) % 7
  return utcDayOf(from.getTime() + ahead * DAY_MS)
}
