import fc from 'fast-check'
import { expect, test } from 'vitest'
import { textOf } from '../../base/content'
import { searchDocuments, splitDocument } from './search-documents'

const documents = [
  { name: 'handbook.md', text: '# Leave\r\nStaff get 25 days.\r\n\r\n# Refunds\r\nClaims are accepted for 30 days.' },
  { name: 'menu.txt', text: 'The café serves strawberries.' },
  { name: 'rail.txt', text: '北京到上海的火车票可以退款。' },
]

const search = async (query, given = documents) =>
  JSON.parse(textOf((await searchDocuments.run({ query }, { scenario: { data: { documents: given } } })).content))

test('returns the best passage first, with its source', async () => {
  expect((await search('How many days for a refund?')).passages[0]).toEqual({
    source: 'handbook.md',
    line: 4,
    section: 'Refunds',
    text: '# Refunds\nClaims are accepted for 30 days.',
  })
})

test.each([
  ['CAFE', 'menu.txt'],
  ['strawberry', 'menu.txt'],
  ['accepting', 'handbook.md'],
  ['火车票', 'rail.txt'],
])('%s finds %s', async (query, source) => {
  expect((await search(query)).passages.map((passage) => passage.source)).toEqual([source])
})

test('tells no match from no documents', async () => {
  expect(await search('the zeppelin')).toEqual({ matches: 0, passages: [] })
  expect(await search('oats', [])).toMatchObject({ error: 'no_documents' })
})

test('passages are short and lose nothing', () => {
  const piece = fc.oneof(
    fc.constantFrom('\n', '\n\n', '\n# Title\n', '. ', 'x'.repeat(900), 'word '.repeat(150)),
    fc.string(),
  )
  const holds = fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
    const texts = splitDocument({ name: 'n', text: pieces.join('') }).map((passage) => passage.text)
    expect(texts.join('').replace(/\s/g, '')).toBe(pieces.join('').replace(/\s/g, ''))
    for (const text of texts) expect(text.length).toBeLessThanOrEqual(1000)
  })
  fc.assert(holds, { seed: 1 })
})
