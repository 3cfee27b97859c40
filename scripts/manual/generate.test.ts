// `npm run docs` writes the pages that this compares with.
import { readFileSync } from 'node:fs'
import { format } from 'oxfmt'
import { expect, test } from 'vitest'
import { z } from 'zod'
import { generate } from './generate'
import { PAGES } from './markdown'
import { keysTable } from './schema-tables'

const style = JSON.parse(readFileSync('.oxfmtrc.json', 'utf8'))

test.each(PAGES.filter(({ text }) => /^<!-- generated: /m.test(text)))(
  '$path is current (npm run docs mends it)',
  async ({ path, text }) =>
    expect((await format(path, generate(text), style)).code).toMatchFileSnapshot(`../../${path}`),
)

test('a key with no description, and a description of no key, are both named', () => {
  const shape = z.toJSONSchema(z.object({ prompt: z.string(), weight: z.number() }))
  expect(() => keysTable(shape, 'case', 'top')).toThrow(/case\.yaml, under "top": describe weight, remove id, /)
})
