import { expect, test } from 'vitest'
import { recordsOf } from './records'

async function all(text, size = 70_001) {
  async function* chunks() {
    for (let start = 0; start < text.length; start += size) yield text.slice(start, start + size)
  }
  const [records, notes] = [[], []]
  for await (const record of recordsOf(chunks(), notes)) records.push(record)
  return { records, notes }
}

const many = Array.from({ length: 12_000 }, (_, index) => ({ index, text: '],"{\\'.repeat(20) }))
const large = { first: 1, inner: [{ many, long: 'é"'.repeat(1e6) }, 2], 'odd "key"': [many], last: {} }

test.each([0, 1])('a value too large to parse at once is put together from pieces (indent %i)', async (indent) => {
  const { records, notes } = await all(`${JSON.stringify(large, null, indent)}\n{"next":1}`)
  expect(JSON.stringify(records) === JSON.stringify([large, { next: 1 }])).toBe(true)
  expect(notes).toEqual([])
})

test('a list that is cut off gives its whole members', async () => {
  const { records, notes } = await all(JSON.stringify(many, null, 1).slice(0, -30))
  expect(records.length).toBe(many.length - 1)
  expect(notes).toEqual([expect.stringContaining('cut off')])
})

test('a long line that is broken costs only itself', async () => {
  const { records, notes } = await all(`{"a":1}\n${JSON.stringify({ many }).slice(0, -30)}\n{"b":1e999}\n`)
  expect(records).toEqual([{ a: 1 }, { b: null }])
  expect(notes).toEqual(['Left unread: 1 line that is not JSON (2).'])
})

test('Python’s NaN and Infinity are null, and a fault is given its line', async () => {
  expect((await all('{"a": NaN, "b": "NaN \\" NaN", "c": -Infinity}')).records).toEqual([
    { a: null, b: 'NaN " NaN', c: null },
  ])
  expect((await all('{\n"a": 1\n"b": 2\n}')).notes).toEqual([expect.stringContaining('not valid at line 3')])
})

test.each([
  ['a log that lost its beginning', 'ost":1}\n\n{"a":1}\n{"b":2}\n{"c', [{ a: 1 }, { b: 2 }]],
  [
    'texts that end in backslashes',
    '{\n"a": "\\\\",\n"b": "\\\\\\"]"\n}\n{\n"c": ""\n}',
    [{ a: '\\', b: '\\"]' }, { c: '' }],
  ],
])('where the chunks end makes no difference to %s', async (_, text, records) => {
  const whole = await all(text)
  expect(whole.records).toEqual(records)
  for (const size of [1, 2, 3, 7]) expect(await all(text, size)).toEqual(whole)
})
