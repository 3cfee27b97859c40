import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { CATALOG_FORMATS, exportCatalog, readCatalog } from '../config/catalog-file'
import { definedTool } from '../defined-tool'
import { catalogChangesOf } from './diff-catalogs'
import { readSnapshot } from './read-snapshot'
import { snapshotText } from './snapshot'

const read = (text) => readSnapshot(text, 'tools.json')
const contractsIn = (text) => readCatalog(text).map((tool) => definedTool(tool, () => undefined).contract)
const listed = {
  name: 'tag',
  title: 'Tag a note',
  description: 'Tags.',
  inputSchema: { type: 'object' },
  outputSchema: { type: 'object', properties: { count: { type: 'integer' } } },
  annotations: { destructiveHint: false, idempotentHint: true },
}
const FILE = JSON.stringify({ tools: [listed] })

test('an export keeps all that a tool declares, and follows how the person has classed it', () => {
  const exported = (overrides) => exportCatalog(contractsIn(FILE), 'mcp', overrides).tools[0]
  expect(exported({})).toEqual(listed)
  expect(exported({ tag: { effect: 'consequential', untrusted: false } }).annotations).toEqual({
    ...listed.annotations,
    readOnlyHint: false,
    openWorldHint: false,
  })
  expect(exportCatalog(contractsIn('{"name": "wipe", "parameters": {}}'), 'mcp').tools[0].annotations).toEqual({})
})

test('a snapshot may be empty, and may not name a tool twice', () => {
  expect(catalogChangesOf(read(FILE), read('{"tools": []}'))).toMatchObject([{ tool: 'tag', breaking: true }])
  expect(() => read(JSON.stringify([listed, listed]))).toThrow('tools.json: Two tools are named "tag"')
})

function changesAgainstItself(text) {
  const exports = CATALOG_FORMATS.map((format) => JSON.stringify(exportCatalog(contractsIn(text), format)))
  return [text, snapshotText(read(text)), ...exports].flatMap((other) => catalogChangesOf(read(text), read(other)))
}

test('a catalog has no change against its snapshot or its export in any form', () =>
  expect(changesAgainstItself(FILE)).toEqual([]))

const corpus = process.env.TURNSCOPE_CORPUS

test.skipIf(!corpus)('nor has any of 16 real ones', () => {
  const folder = join(corpus, 'catalogs')
  const files = readdirSync(folder).filter((file) => file.endsWith('.json'))
  expect(files).toHaveLength(16)
  expect(files.flatMap((file) => changesAgainstItself(readFileSync(join(folder, file), 'utf8')))).toEqual([])
})
