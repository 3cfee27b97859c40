import stringify from 'safe-stable-stringify'

export const CONFLICT = Symbol('conflict')

export const isEqual = (a: unknown, b: unknown): boolean => a === b || stringify(a) === stringify(b)

const fieldsOf = (value: unknown): Map<string, unknown> | undefined =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? new Map(Object.entries(value)) : undefined

/** A three-way merge of JSON. Changes to different fields are both kept. A list or a text counts as one field. */
export function merge(base: unknown, mine: unknown, theirs: unknown): unknown {
  if (isEqual(base, theirs) || isEqual(mine, theirs)) return mine
  if (isEqual(base, mine)) return theirs
  const [before, own, other] = [base, mine, theirs].map(fieldsOf)
  if (!own || !other) return CONFLICT
  const fields = [...new Set([...own.keys(), ...other.keys()])].map(
    (name) => [name, merge(before?.get(name), own.get(name), other.get(name))] as const,
  )
  return fields.some(([, value]) => value === CONFLICT)
    ? CONFLICT
    : Object.fromEntries(fields.filter(([, value]) => value !== undefined))
}
