import fc from 'fast-check'

const PIECES = [
  ...'{}[]":,&*!|>-#%@`\'\\/?$ \t\n\r\0\uFEFF\uD83D',
  'null',
  '---\n',
  '<<: ',
  '&a ',
  '*a',
  '!!binary ',
  '!!set ',
  '.nan',
  '1e999',
  '__proto__',
  '${',
  '//',
  '/*',
]
const VALUES = [
  null,
  true,
  0,
  -1,
  1.5,
  1e308,
  '',
  ' ',
  '(',
  '__proto__',
  'constructor',
  'http://[',
  '{',
  '[[]]',
  '"x"',
  'tool',
  'assistant',
  [],
  [null],
  [[]],
  {},
  { a: {} },
  { type: 'text' },
]

const place = fc.noBias(fc.nat())

/** A text with a few spans cut, repeated or replaced. */
export const mutatedText = (text) =>
  fc
    .array(fc.tuple(place, fc.nat(30), fc.oneof(fc.constantFrom('', ...PIECES), fc.constant(null))), {
      minLength: 1,
      maxLength: 4,
    })
    .map((edits) =>
      edits.reduce((now, [at, length, piece]) => {
        const start = at % (now.length + 1)
        return now.slice(0, start) + (piece ?? now.slice(start, start + length).repeat(2)) + now.slice(start + length)
      }, text),
    )

const slotsOf = (value) =>
  typeof value === 'object' && value ? Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])]) : []

/** A JSON value with a few parts removed, renamed or replaced, which gets past the parser to what lies behind it. */
export const mutatedValue = (value) =>
  fc
    .array(fc.tuple(place, fc.constantFrom(undefined, ...VALUES), fc.boolean()), { minLength: 1, maxLength: 3 })
    .map((edits) => {
      const copy = JSON.parse(JSON.stringify(value))
      for (const [at, next, renames] of edits) {
        const slots = slotsOf(copy)
        const [parent, key] = slots[at % slots.length] ?? [{}, '']
        const isRenamed = renames && typeof next === 'string'
        if (isRenamed) Object.defineProperty(parent, next, { value: parent[key], enumerable: true, writable: true })
        parent[key] = isRenamed ? undefined : structuredClone(next)
      }
      return JSON.parse(JSON.stringify(copy))
    })

export const mutatedJson = (value) =>
  fc.oneof(
    mutatedText(JSON.stringify(value, null, 1)),
    mutatedValue(value).map((changed) => JSON.stringify(changed)),
  )

/** Gives a source of whole numbers below a bound. */
export const dice = fc
  .noBias(fc.infiniteStream(fc.noBias(fc.nat())))
  .map((numbers) => (below) => numbers.next().value % below)

/** Changes one place in a value, also inside JSON that is held as text. */
export function mutate(value, next) {
  if (typeof value === 'string' && /^[[{]/.test(value) && next(4) > 0)
    try {
      return JSON.stringify(mutate(JSON.parse(value), next))
    } catch {}
  const keys = typeof value === 'object' && value ? Object.keys(value) : []
  if (keys.length === 0 || next(12) === 0) return VALUES[next(VALUES.length)]
  const copy = Array.isArray(value) ? [...value] : { ...value }
  const key = keys[next(keys.length)]
  const action = next(10)
  if (action === 0) delete copy[key]
  else if (action === 1) copy[key] = value[keys[next(keys.length)]]
  else if (action === 2 && Array.isArray(copy)) copy.splice(next(copy.length), 0, value[key])
  else copy[key] = mutate(value[key], next)
  return copy
}

/** How many cases a fuzzer tries. `FUZZ_TIMES=100` makes it a long search. */
export const fuzzRuns = (usual) => Math.ceil(usual * Number(process.env.FUZZ_TIMES ?? 1))

/** Calls `attempt` with seeded dice, and gives each different fault with the first case that showed it. */
export async function faultsOf(usual, attempt) {
  const faults = new Map()
  for (const [index, next] of fc.sample(dice, { seed: 1, numRuns: fuzzRuns(usual) }).entries())
    await attempt(next).catch((error) => {
      const kind = String(error.message).split('\n')[0].replace(/\d\w*/g, '#').slice(0, 100)
      if (!faults.has(kind)) faults.set(kind, `Case ${index}: ${error.stack}`)
    })
  return [...faults.values()]
}

export const pick = (list, next) => list[next(list.length)]

/** Changes up to three places. */
export const damaged = (value, next) => Array.from({ length: 1 + next(3) }).reduce((now) => mutate(now, next), value)

/** Adds `secret` to about one in four of a value's texts and to a few of its keys, also inside JSON that is held as text. */
export function planted(value, secret, next) {
  if (Array.isArray(value)) return value.map((item) => planted(item, secret, next))
  if (value && typeof value === 'object') {
    const entries = Object.entries(value).map(([key, inner]) => [key, planted(inner, secret, next)])
    return Object.fromEntries(next(8) === 0 ? [...entries, [secret, secret]] : entries)
  }
  if (typeof value !== 'string' || next(4) > 0) return value
  try {
    if (/^[[{]/.test(value)) return JSON.stringify(planted(JSON.parse(value), secret, next))
  } catch {}
  return `${value} ${secret}`
}
