import { spelledNumber } from './read-number'

const SIGNS = new Map(
  Object.entries({
    '+': '+, plus',
    '-': '-, −, minus',
    '*': '*, ×, x, times, multiplied by',
    '/': '/, ÷, divided by, over',
    '**': '^, * *, to the power, to the power of, raised to the power of',
    '** 2': 'squared',
    '** 3': 'cubed',
    '(': '(',
    ')': ')',
  }).flatMap(([sign, names]) => names.split(', ').map((name) => [name, sign])),
)
const LONGEST_TERM = 10

function termOf(words: string[]): string | undefined {
  const number = spelledNumber(words)
  return Number.isNaN(number) ? SIGNS.get(words.join(' ')) : String(number)
}

/** The words as numbers and signs, taking the longest reading at each place. */
function termsOf(words: string[]): string[] | undefined {
  if (words.length === 0) return []
  for (let length = Math.min(words.length, LONGEST_TERM); length > 0; length--) {
    const term = termOf(words.slice(0, length))
    if (term === undefined) continue
    const rest = termsOf(words.slice(length))
    return rest && [term, ...rest]
  }
  return undefined
}

const OPERAND = String.raw`(?:\( )*(?:- )?[\d.]+(?: \))*`
const WELL_FORMED = new RegExp(String.raw`^${OPERAND}(?: (?:[-+/]|\*\*?) ${OPERAND})+$`)
/** People mean other things than the rules of precedence do by 6 / 1/2, 8 ^ 1/3 and minus 2 squared. */
const UNCLEAR = /(?:\/|\*\*) (?:- )?[\d.]+ (?:\/|\*\*)|(?<![\d)] )- [\d.]+ \*\*/

/** The arithmetic that all these lower-case words state, as in `17 * 23`. */
export function readSum(words: string[]): string | undefined {
  const sum = termsOf(words)?.join(' ')
  return sum && WELL_FORMED.test(sum) && !UNCLEAR.test(sum)
    ? sum.replaceAll('( ', '(').replaceAll(' )', ')')
    : undefined
}
