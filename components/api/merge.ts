export const CONFLICT = Symbol('conflict')

const isObject = (value: unknown): value is Record<string, unknown> => typeof value === 'object' && value !== null

/** Deep equality of JSON values. Shared parts are skipped, so a small edit is cheap to compare. */
export function isEqual(a: unknown, b: unknown): boolean {
  if (a === b) return true
  if (!isObject(a) || !isObject(b) || Array.isArray(a) !== Array.isArray(b)) return false
  const namesOf = (value: typeof a) => Object.keys(value).filter((name) => value[name] !== undefined)
  const names = namesOf(a)
  return names.length === namesOf(b).length && names.every((name) => isEqual(a[name], b[name]))
}

const fieldsOf = (value: unknown): Map<string, unknown> | undefined =>
  isObject(value) && !Array.isArray(value) ? new Map(Object.entries(value)) : undefined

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
