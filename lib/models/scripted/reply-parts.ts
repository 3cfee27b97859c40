import { evaluate } from '../../base/arithmetic'
import type { ReplyPart } from '../../trace/reply'
import type { ScriptRule } from '../../scenario/script'
import { dateOf } from './slots'
import type { Values } from './understand'

/** Arithmetic on the values that are numbers. */
export const compute = (expression: string, values: Values): number =>
  evaluate(
    expression,
    Object.fromEntries(Object.entries(values).map(([name, text]) => [name, Number(text?.replaceAll(',', ''))])),
  )

/** Fills `{{name}}` with a value, `{{= a / b}}` with arithmetic and `{{day from today}}` with a date. Other braces stay. */
function fill(template: string, values: Values): string {
  const named = new Map(Object.entries(values))
  return template.replace(/\{\{(=?)([^{}]+)\}\}/g, (whole, isSum: string, inner: string) => {
    if (isSum) return String(compute(inner, values))
    const [value, today] = inner.split(' from ').map((name) => named.get(name))
    return value && today ? dateOf(value, today) : (named.get(inner) ?? whole)
  })
}

export function replyPartsOf({ hosted = [], say, call }: ScriptRule, values: Values, idPrefix: string): ReplyPart[] {
  // A value that is nothing but arithmetic becomes a JSON number.
  const fillValue = (_: string, value: unknown) =>
    typeof value !== 'string'
      ? value
      : /^\{\{=[^{}]+\}\}$/.test(value)
        ? Number(fill(value, values))
        : fill(value, values)
  const calls = call.map(({ tool, args }, index): ReplyPart => {
    const rawArgs = typeof args === 'string' ? fill(args, values) : JSON.stringify(args, fillValue)
    return { type: 'call', id: `${idPrefix}_${index}`, name: tool, rawArgs }
  })
  const standIns = hosted.map(({ tool, args, result }, index): ReplyPart => ({
    type: 'hosted',
    id: `${idPrefix}_hosted_${index}`,
    name: `stand-in ${tool}`,
    rawArgs: JSON.stringify(args, fillValue),
    result: { standIn: 'No provider ran this. The result is written in the script.', result },
    isError: false,
  }))
  const text: ReplyPart[] = say === undefined ? [] : [{ type: 'text', text: fill(say, values) }]
  return [...standIns, ...text, ...calls]
}
