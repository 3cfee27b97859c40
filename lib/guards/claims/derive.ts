import type { AmountFigure } from './read-figures'

export interface Operand {
  value: number
  percent: boolean
  sources: number[]
}

export interface Derivation {
  text: string
  operands: Operand[]
}

/**
 * How many operands are tried for a figure of 1, 2, 3… digits. Among enough numbers some pair gives any short figure
 * by chance, so the shorter the figure, the fewer are tried.
 */
const OPERANDS_BY_DIGITS = [3, 4, 6, 12, 24]
export const MOST_OPERANDS = 24

type Operation = (a: Operand, b: Operand, figure: AmountFigure) => [value: number, text: string] | false

const OPERATIONS: Operation[] = [
  ({ value: a }, { value: b, percent }) => !percent && b !== 1 && [a / b, `${a} / ${b}`],
  ({ value: a }, { value: b, percent }) => !percent && a >= b && b !== 1 && [a * b, `${a} * ${b}`],
  (a, b) => a.percent === b.percent && [a.value + b.value, `${a.value} + ${b.value}`],
  (a, b) => a.percent === b.percent && [a.value - b.value, `${a.value} - ${b.value}`],
  ({ value: a }, { value: b, percent }) => percent && [(a * b) / 100, `${a} * ${b}%`],
  ({ value: a }, { value: b, percent }) => percent && [a * (1 + b / 100), `${a} * (1 + ${b}%)`],
  ({ value: a }, { value: b, percent }) => percent && [a * (1 - b / 100), `${a} * (1 - ${b}%)`],
  ({ value: a }, { value: b }, { percent }) => percent && [(a / b) * 100, `${a} / ${b} * 100`],
  ({ value: a }, { value: b }, { percent }) =>
    percent && [(Math.abs(a - b) / b) * 100, `(${Math.max(a, b)} - ${Math.min(a, b)}) / ${b} * 100`],
]

const TWO_STEPS: ((a: number, b: number, c: number) => [value: number, text: string])[] = [
  (a, b, c) => [(a - b) * c, `(${a} - ${b}) * ${c}`],
  (a, b, c) => [(a + b) * c, `(${a} + ${b}) * ${c}`],
  (a, b, c) => [(a - b) / c, `(${a} - ${b}) / ${c}`],
  (a, b, c) => [(a + b) / c, `(${a} + ${b}) / ${c}`],
  (a, b, c) => [a * b + c, `${a} * ${b} + ${c}`],
  (a, b, c) => [a * b - c, `${a} * ${b} - ${c}`],
]

/** Three of the four likeliest operands, as in a profit: (price - cost) * shares. */
function inTwoSteps(operands: Operand[], matches: (value: number) => boolean): Derivation | undefined {
  const tried = operands.filter(({ percent }) => !percent).slice(0, 4)
  for (const a of tried)
    for (const b of tried)
      for (const c of tried) {
        if (new Set([a, b, c]).size < 3) continue
        const [, text] =
          TWO_STEPS.map((steps) => steps(a.value, b.value, c.value)).find(([value]) => matches(value)) ?? []
        if (text) return { text, operands: [a, b, c] }
      }
  return undefined
}

/** What the last digit of "about 1,800" is worth: 100. */
function roundUnit({ value, unit }: AmountFigure): number {
  while ((value / unit) % 10 === 0 && value / unit >= 100) unit *= 10
  return unit
}

/**
 * The arithmetic that gives a figure. `operands` are likeliest first, `before` are the figures that lead up to
 * it in the answer, nearest first, and `hedged` says that it follows a word such as "about".
 */
export function derive(
  figure: AmountFigure,
  operands: Operand[],
  before: Operand[],
  hedged: boolean,
): Derivation | undefined {
  const unit = hedged ? roundUnit(figure) : figure.unit
  const digitsAt = (worth: number) => String(Math.round(figure.value / worth)).length
  const exactly = (value: number) => Math.abs(value - figure.value) <= figure.value * 1e-12
  const roughly = (value: number) => Math.abs(value - figure.value) <= unit * 0.500001

  for (const operand of operands) {
    const { value } = operand
    if (digitsAt(unit) > 1 && roughly(value)) return { text: `round(${value})`, operands: [operand] }
    if (figure.percent && value < 1 && roughly(value * 100)) return { text: `${value} * 100`, operands: [operand] }
  }

  let total = 0
  for (const [at, { value }] of before.entries()) {
    total += value
    if (at < 2 || !exactly(total)) continue
    const terms = before.slice(0, at + 1).toReversed()
    return { text: terms.map((term) => term.value).join(' + '), operands: terms }
  }

  function search(matches: (value: number) => boolean, digits: number): Derivation | undefined {
    const tried = operands.slice(0, OPERANDS_BY_DIGITS[digits - 1] ?? MOST_OPERANDS)
    for (const [at, latest] of tried.entries())
      for (const other of tried.slice(0, at))
        for (const operation of OPERATIONS)
          for (const [a, b] of [
            [other, latest],
            [latest, other],
          ] as const) {
            const result = operation(a, b, figure)
            if (result && matches(result[0])) return { text: result[1], operands: [a, b] }
          }
    return undefined
  }

  const exact = search(exactly, digitsAt(Math.max(figure.unit, Number.isInteger(figure.value) ? 1 : 0)))
  const mayBeRounded = hedged || figure.percent || unit !== 1 || digitsAt(unit) > 2
  const rounded = !exact && mayBeRounded ? search(roughly, digitsAt(unit)) : undefined
  if (rounded) return { ...rounded, text: `round(${rounded.text})` }
  // Two steps give a short or round figure by chance too often.
  const isLong =
    String(figure.written)
      .replace('.', '')
      .replace(/^0+|0+$/g, '').length >= 4
  return exact ?? (isLong ? inTwoSteps(operands, exactly) : undefined)
}
