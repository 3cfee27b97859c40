import fc from 'fast-check'
import { expect, test } from 'vitest'
import { readYaml } from './read-yaml'
import { writeYaml } from './write-yaml'

const PIECES = ['\n', '\n', ' ', '  ', '\t', '\r', '\r\n', 'a', 'word '.repeat(30), 'x'.repeat(120), '#', '- ', '"']
const RARE = [
  "'",
  ': ',
  '---',
  '...',
  '```',
  '\\',
  '\u00A0',
  '\u2028',
  '\u0085',
  '\uFEFF',
  '\u001B',
  '\uD800',
  '1',
  '~',
]
const text = fc.array(fc.constantFrom(...PIECES, ...RARE), { maxLength: 9 }).map((pieces) => pieces.join(''))

test('any text is read back as it was written', () =>
  fc.assert(
    fc.property(text, (result) => {
      const data = { recorded: [{ result, isError: false }], last: result }
      expect(readYaml(writeYaml(data), 'The file', 1)).toEqual(data)
    }),
    { seed: 1, numRuns: 2000 },
  ))

test('lines of text stay lines, with none added', () => {
  const long = 'word '.repeat(30).trim()
  expect(writeYaml({ result: `${long}\n  ${long}\nend`, unset: undefined })).toBe(
    `result: |-\n  ${long}\n    ${long}\n  end\n`,
  )
})
