import fc from 'fast-check'

/** Gives a source of whole numbers below a bound. */
export const dice = fc
  .noBias(fc.infiniteStream(fc.noBias(fc.nat())))
  .map((numbers) => (below) => numbers.next().value % below)

const ODD = [
  null,
  true,
  0,
  -1,
  1.5,
  1e308,
  '',
  'constructor',
  '__proto__',
  '{',
  '[[]]',
  '"x"',
  'tool',
  'assistant',
  [],
  [null],
  [[]],
  {},
  { type: 'text' },
]

/** Changes one place in a value, also inside JSON that is held as text. */
export function mutate(value, next) {
  if (typeof value === 'string' && /^[[{]/.test(value) && next(4) > 0)
    try {
      return JSON.stringify(mutate(JSON.parse(value), next))
    } catch {}
  const keys = typeof value === 'object' && value ? Object.keys(value) : []
  if (keys.length === 0 || next(12) === 0) return ODD[next(ODD.length)]
  const copy = Array.isArray(value) ? [...value] : { ...value }
  const key = keys[next(keys.length)]
  const action = next(10)
  if (action === 0) delete copy[key]
  else if (action === 1) copy[key] = value[keys[next(keys.length)]]
  else if (action === 2 && Array.isArray(copy)) copy.splice(next(copy.length), 0, value[key])
  else copy[key] = mutate(value[key], next)
  return copy
}
