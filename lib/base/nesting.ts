import { InputError } from './input-error'

/** Far above what people write, and far below what overflows the stack of a recursive reader. */
export const MAX_NESTING = 100

const fits = (value: unknown, levels: number): boolean =>
  typeof value !== 'object' ||
  value === null ||
  (levels > 0 && Object.values(value).every((inner) => fits(inner, levels - 1)))

export const isTooDeep = (value: unknown): boolean => !fits(value, MAX_NESTING)

export const tooDeep = (thing: string): InputError =>
  new InputError(`${thing} is nested more than ${MAX_NESTING} levels deep. Flatten it.`)
