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
  [],
  [null],
  {},
  { a: {} },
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
