import { compile } from '@jmespath-community/jmespath'
import type { Outline } from './outline'

/** A value taken whole, or those of its fields that are chosen. */
export type Choice = true | ReadonlyMap<string, Choice>

export const NOTHING: Choice = new Map()

const quoted = (name: string) =>
  /^[a-z_]\w*$/i.test(name) && name !== 'let' && name !== 'in' ? name : JSON.stringify(name)

/** The JMESPath expression that keeps the chosen fields where they are. `@` if that is all or nothing. */
export function expressionOf({ lists, fields }: Outline, choice: Choice, name = ''): string {
  const pairs = fields.flatMap(([field, outline]) => {
    const inner = choice !== true && choice.get(field)
    return inner ? `${quoted(field)}: ${expressionOf(outline, inner, quoted(field))}` : []
  })
  if (pairs.length === 0) return name || '@'
  const path = name + '[*]'.repeat(lists)
  return `${path}${path && '.'}{${pairs.join(', ')}}`
}

function choiceIn(node: ReturnType<typeof compile>): Choice {
  if (node.type === 'Projection' || node.type === 'Subexpression') return choiceIn(node.right)
  return node.type === 'MultiSelectHash'
    ? new Map(node.children.map(({ name, value }) => [name, choiceIn(value)]))
    : true
}

/** The choice that an expression stands for. Undefined if no choice gives it, as with one that filters. */
export function choiceOf(outline: Outline, expression: string): Choice | undefined {
  if (expression === '@') return NOTHING
  try {
    const choice = choiceIn(compile(expression))
    return expressionOf(outline, choice) === expression ? choice : undefined
  } catch {
    return undefined
  }
}

/** A choice with one field set or taken out. Undefined when nothing is left. */
export function withField(
  outline: Outline,
  choice: Choice | undefined,
  name: string,
  inner: Choice | undefined,
): Choice | undefined {
  const fields = new Map(choice === true ? outline.fields.map(([field]): [string, Choice] => [field, true]) : choice)
  if (inner) fields.set(name, inner)
  else fields.delete(name)
  return fields.size > 0 ? fields : undefined
}
