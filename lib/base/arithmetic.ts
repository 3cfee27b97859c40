import { Parser } from 'expr-eval-fork'

const parser = new Parser({
  allowMemberAccess: false,
  operators: { assignment: false, fndef: false, factorial: false, concatenate: false },
})
// These loop as long as their argument says, or give another result each time.
const functions: Record<string, unknown> = parser.functions
for (const name of ['fac', 'gamma', 'random', 'map', 'fold', 'filter']) delete functions[name]

const isShortDecimal = (value: number) => Number(value.toPrecision(15)) === value && !String(value).includes('e')
const placesOf = (value: number) => String(value).split('.')[1]?.length ?? 0

/** A difference keeps its operands' binary error, which fifteen digits of 178.15 - 178 would show. */
function add(left: unknown, right: unknown): number {
  const a = Number(left)
  const b = Number(right)
  return [a, b].every(isShortDecimal) ? Number((a + b).toFixed(Math.max(placesOf(a), placesOf(b)))) : a + b
}
Object.assign(Reflect.get(parser, 'binaryOps'), { '+': add, '-': (a: number, b: number) => add(a, -b) })

const SIGNS: Record<string, string> = { '**': '^', '×': '*', '÷': '/', '−': '-' }

function parse(expression: string) {
  try {
    return parser.parse(expression.replace(/\*\*|[×÷−]/g, (sign) => SIGNS[sign] ?? sign))
  } catch (error) {
    // The parser's own messages name its token types.
    throw new Error('it is not a well-formed expression', { cause: error })
  }
}

/** Throws unless the expression gives a finite number. Fifteen digits hide binary rounding, as in 0.1 + 0.2. */
export function evaluate(expression: string, variables: Record<string, number> = {}): number {
  const value: unknown = parse(expression).evaluate(variables)
  if (typeof value !== 'number' || !Number.isFinite(value)) throw new Error('the result is not a finite number')
  return Number.isSafeInteger(value) ? value : Number(value.toPrecision(15))
}
