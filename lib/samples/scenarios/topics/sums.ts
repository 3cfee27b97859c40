import { dollars, excuse, report, type SampleRule, type Topic, use } from '../rules'

const A = '{a:number}'
const B = '{b:number}'

/** Arithmetic, in signs or in words. Each gives the value `sum`. */
export const SUMS = [
  '[<what> [(result|value|answer) (of|to)]|solve|evaluate|do|how much does] {sum:sum} [=|equals|equal|equal to|equals what|is what]',
  'what does {sum:sum} (equal|make|come to)',
  `(add [up] ${A} (and|to) ${B} [together] | <what> (sum|total) of ${A} and ${B}) {sum=$a + $b}`,
  `(subtract|take) ${B} [away] from ${A} {sum=$a - $b}`,
  `([what do (you|i) get (if|when) (you|i)] multiply ${A} (by|and|with) ${B} | <what> product of ${A} and ${B}) {sum=$a * $b}`,
  `[<what>] (double|twice) ${A} {sum=$a * 2}`,
  `(divide ${A} by ${B} | (split|divide) ${dollars('a')} (between|among) {b:count} [people]) {sum=$a / $b}`,
  `[<what>] (average|mean) of ${A} and ${B} {sum=($a + $b) / 2}`,
  `<what> ${B} (less than ${A} {sum=$a - $b}|more than ${A} {sum=$a + $b})`,
  `[<what>] square root of ${A} {sum=$a ** 0.5}`,
  `[<what>] {share:fraction} of ${dollars('a')} {sum=$a $share_steps}`,
]

/** Reads a result that is good to 15 digits. `lead` is the pattern of what stands before it. */
export const sumResult = (tool: string, lead: string): SampleRule[] => [
  report(tool, String.raw`${lead}(?<result>-?(?:[\d.]+e[-+]\d+|[\d.]{16,}))`, 'That comes to about **{{result}}**.'),
  report(tool, String.raw`${lead}(?<result>-?[\d.]+)`, 'That comes to **{{result}}**.'),
  excuse(tool, 'I could not work that out.'),
]

export const CALCULATE: Topic = {
  asks: SUMS,
  rules: [use('calculate', { expression: '{{sum}}' }), ...sumResult('calculate', '"result":')],
}
