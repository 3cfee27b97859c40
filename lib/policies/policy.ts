import { preview } from '../base/format'
import { InputError } from '../base/input-error'

/** What the model is shown of a result. */
export type Policy =
  | { kind: 'full' | 'compact' }
  | { kind: 'head' | 'window'; tokens: number }
  | { kind: 'pick'; expression: string }
  | { kind: 'mask'; iterations: number }

/** The default trim, which `pick` and `mask` keep. */
export const DEFAULT_TOKENS = 25_000
export const DEFAULT_POLICY = `head:${DEFAULT_TOKENS}`
export const POLICY_FORMS = 'full, compact, head:TOKENS, window:TOKENS, pick:EXPRESSION or mask:ITERATIONS'

/** What stands in for a masked observation, and its size. */
export const STUB = '[Shown earlier, then removed to save space.]'
export const STUB_TOKENS = 10

const MOST = 1e9
const LONGEST_EXPRESSION = 4000

/** A policy, or what was expected in its place. A `pick` expression is compiled later, by `checkExpression`. */
export function readPolicy(text: string): Policy | string {
  const [name = '', ...rest] = text.split(':')
  const kind = name.trim().toLowerCase()
  const value = rest.join(':').trim()
  const count = /^\d+(?:[,_]\d{3})*$/.test(value) ? Number(value.replace(/\D/g, '')) : 0
  const counted = (policy: Policy, unit: string, example: number) =>
    count > 0 && count <= MOST
      ? policy
      : `expected a whole number of ${unit} from 1 to a billion, as in ${kind}:${example}`

  if ((kind === 'full' || kind === 'compact') && rest.length === 0) return { kind }
  if (kind === 'head' || kind === 'window') return counted({ kind, tokens: count }, 'tokens', 2000)
  if (kind === 'mask') return counted({ kind, iterations: count }, 'iterations', 3)
  if (kind !== 'pick') return `expected ${POLICY_FORMS}`
  if (value.length > LONGEST_EXPRESSION) return `expected an expression of at most ${LONGEST_EXPRESSION} characters`
  return value ? { kind, expression: value } : 'expected a JMESPath expression, as in pick:items[*].name'
}

export function parsePolicy(text: string): Policy {
  const policy = readPolicy(text)
  if (typeof policy !== 'string') return policy
  throw new InputError(`"${preview(text)}" is not an observation policy: ${policy}.`)
}

/** The most tokens of text that one observation may hold. */
export const limitOf = (policy: Policy): number =>
  policy.kind === 'full' || policy.kind === 'compact' ? Infinity : 'tokens' in policy ? policy.tokens : DEFAULT_TOKENS
