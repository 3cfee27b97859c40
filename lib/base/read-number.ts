/** What a typed number must be. */
export interface NumberRule {
  min: number
  max: number
  whole?: boolean
  /** `usd` allows $, and `percent` allows %. A `share` reads 25% as 0.25. A `count` is grouped like a whole number. */
  unit?: 'usd' | 'percent' | 'share' | 'count'
}

/** `cause` is a sentence that says why the text was refused, unless it is plainly no number or out of range. */
export type Reading = { value: number } | { value?: undefined; cause?: string }

/** A `max` that stands for no upper bound. */
export const UNBOUNDED = 1e15

const NUMBER = /^([-+]?)(\$ ?)?([\d.,](?:[\d.,'_ ]{0,40}[\d.,])?)(?:e([-+]?\d{1,3})| ?(k|m|bn?))? ?(\$|usd|%)?$/
const POWERS: Record<string, number> = { k: 3, m: 6, b: 9, bn: 9 }
const DECIMAL = /^(\d+|(?=[.,]))(?:[.,](\d+))?$/
/** Thousands with one separator, then perhaps decimals after another. */
const GROUPED = /^([1-9]\d{0,2}([.,'_ ])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/

const isCount = ({ whole, unit }: NumberRule): boolean => whole === true || unit === 'count'

/** A number as a field shows it, which `readNumber` reads back. */
export const writeNumber = (value: number, rule: NumberRule): string =>
  value.toLocaleString('en-US', { maximumFractionDigits: 10, useGrouping: isCount(rule) })

/** Such as "a whole number from 1 to 32". */
export function ruleWords(rule: NumberRule): string {
  const from = rule.min > -UNBOUNDED ? ` from ${writeNumber(rule.min, rule)}` : ''
  const to = rule.max < UNBOUNDED ? ` to ${writeNumber(rule.max, rule)}` : from && ' up'
  return `a ${rule.whole ? 'whole ' : ''}number${from}${to}`
}

/** Digits with separators, in plain notation. There are two readings where a separator could be of either kind. */
function readingsOf(digits: string, expectsWhole: boolean): string[] {
  const grouped = GROUPED.exec(digits)
  const decimal = DECIMAL.exec(digits)
  const asGrouped = grouped ? [`${grouped[1]?.replace(/\D/g, '')}.${grouped[3] ?? 0}`] : []
  const asDecimal = decimal ? [digits.replace(',', '.')] : []
  // The app itself writes counts as 1,500 and amounts as 1.500.
  if (grouped && decimal && digits.includes(',') === expectsWhole) return expectsWhole ? asGrouped : asDecimal
  return [...asGrouped, ...asDecimal]
}

/** Reads a number as people type it: `12,000`, `0,50`, `$5`, `20k` or `25%`. What could be two numbers is refused. */
export function readNumber(text: string, rule: NumberRule): Reading {
  const { min, max, whole, unit } = rule
  const typed = text.normalize('NFKC').trim()
  const [, sign, before, digits = '', exponent = 0, scale = '', after] =
    NUMBER.exec(typed.toLowerCase().replace('−', '-').replaceAll('’', "'")) ?? []
  const isPercent = after === '%'
  if ((before || (after && !isPercent)) && unit !== 'usd') return { cause: 'This is not an amount of money.' }
  if (isPercent && unit !== 'percent' && unit !== 'share') return { cause: 'This is not a percentage.' }
  if (scale === 'm' && !isCount(rule) && unit !== 'usd') return { cause: 'The m could mean minutes or millions.' }

  const power = (POWERS[scale] ?? Number(exponent)) - (isPercent && unit === 'share' ? 2 : 0)
  const readings = readingsOf(digits, isCount(rule) && power === 0)
  const [value, other] = readings.map((plain) => Number(`${sign}${plain}e${power}`))
  if (other !== undefined) return { cause: `${typed} could mean ${value} or ${other}.` }
  return value !== undefined && value >= min && value <= max && (!whole || Number.isInteger(value)) ? { value } : {}
}
