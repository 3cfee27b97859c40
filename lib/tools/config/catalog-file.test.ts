import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { validateArgs } from '../../guards/validate-args'
import { compileSchema } from '../schema/schema-problems'
import { InputError } from '../../base/input-error'
import { CATALOG_FORMATS, exportCatalog, mergeCatalog, readCatalog } from './catalog-file'
import { definedTool } from '../defined-tool'

const schema = { type: 'object', properties: { type: { type: 'string' } }, required: ['type'] }
const head = { name: 'weather', description: 'Forecast.' }
const mcp = { ...head, inputSchema: schema }
const flat = { ...head, parameters: schema }
const read = (json) => readCatalog(JSON.stringify(json))
const sent = (tools) => tools.map(({ declared: _, ...tool }) => tool)
const contractsOf = (tools) => tools.map((tool) => definedTool(tool, () => undefined).contract)

test.each(
  Object.entries({
    'a tools/list result': { tools: [mcp], nextCursor: 'x' },
    'a JSON-RPC response': { jsonrpc: '2.0', id: 1, result: { tools: [mcp] } },
    'one tool': mcp,
    'OpenAI Chat tools': [{ type: 'function', function: flat }],
    'one OpenAI Chat tool': { type: 'function', function: flat },
    'OpenAI functions': { model: 'm', functions: [flat] },
    'a Responses request': { model: 'm', tools: [{ type: 'web_search' }, { type: 'function', ...flat, strict: true }] },
    'an Anthropic request': {
      tools: [
        { type: 'web_search_20250305', name: 'web_search' },
        { ...head, input_schema: schema },
      ],
    },
    'a Gemini request': { contents: [], tools: [{ googleSearch: {} }, { functionDeclarations: [flat] }] },
    'Gemini from Python': {
      function_declarations: [
        { ...head, parameters: { ...schema, type: 'OBJECT', properties: { type: { type: 'STRING', enum: null } } } },
      ],
    },
  }),
)('reads %s', (_, json) => {
  expect(read(json)).toEqual([
    {
      ...flat,
      declared: expect.anything(),
      effect: 'read-only',
      answer: { kind: 'canned', result: expect.anything() },
    },
  ])
})

test("Gemini's dialect validates as it would there", () => {
  const properties = {
    sizes: { type: 'ARRAY', min_items: '1', items: { type: 'INTEGER', enum: ['1', '2'], nullable: true } },
  }
  const [{ parameters }] = read({ name: 'n', parameters: { type: 'OBJECT', properties } })
  expect(validateArgs(parameters, { sizes: [1, null] })).toBeUndefined()
  expect(validateArgs(parameters, { sizes: [] })).toContain('fewer than 1')
})

test('reads JSON as it is copied', () => {
  expect(readCatalog('\uFEFF```json\r\n"tools": [ // mine\r\n\u00a0{"name": "a",},],\r\n```')).toMatchObject([
    { name: 'a', description: '' },
  ])
})

test.each([
  [' ', /is empty/],
  ['[\n{"name": "a" "description": ""}]', /not valid JSON at line 2/],
  ['[{"name": None}]', /not valid JSON: Unexpected token 'N'\. Check/],
  ['[\n{"name": "a", "parameters": {"maximum": Infinity}}]', /has Infinity at line 2/],
  ['{"tools": []}', /holds no tools/],
  ['{"mcpServers": {}}', /Add it as a server/],
  ['[{"name": "a"}, {"description": "b"}]', /Tool 2 .* has no name/],
  ['[{"name": "a", "inputSchema": "none"}]', /inputSchema of a is "none"/],
  ['[{"name": "a", "description": 4}]', /description of a is 4/],
])('refuses %s', (text, message) => {
  expect(() => readCatalog(text)).toThrow(InputError)
  expect(() => readCatalog(text)).toThrow(message)
})

test.each(CATALOG_FORMATS)('an export as %s reads back the same', (format) => {
  const tools = read([mcp, { name: 'bare' }])
  expect(sent(read(exportCatalog(contractsOf(tools), format)))).toEqual(sent(tools))
})

const corpus = process.env.TURNSCOPE_CORPUS

test.skipIf(!corpus)('all 355 real tools load, compile and survive every export', () => {
  const folder = join(corpus, 'catalogs')
  const files = readdirSync(folder).filter((file) => file.endsWith('.json'))
  const tools = files.flatMap((file) => readCatalog(readFileSync(join(folder, file), 'utf8')))
  expect(tools).toHaveLength(355)
  for (const { parameters } of tools) expect(compileSchema(parameters)).toBeTypeOf('function')
  for (const format of CATALOG_FORMATS)
    expect(sent(read(exportCatalog(contractsOf(tools), format)))).toEqual(sent(tools))
})

test('a catalog joins the defined tools without losing how one answers', () => {
  const answer = { kind: 'javascript', code: '1' }
  const scenario = { builtins: ['calculate'], tools: [{ name: 'mine', description: 'old', parameters: {}, answer }] }
  const pasted = ['mine', 'new', 'new', 'calculate'].map((name, index) => ({ name, description: `text ${index}` }))
  expect(mergeCatalog(scenario, readCatalog(JSON.stringify(pasted)))).toMatchObject({
    tools: [
      { name: 'mine', description: 'text 0', answer },
      { name: 'new', description: 'text 1' },
    ],
    added: ['new'],
    updated: ['mine'],
    leftOut: ['new', 'calculate'],
  })
})

test('a Gemini schema with odd keywords stays plain JSON', () => {
  const text = '[{"name": "a", "parameters": {"type": "OBJECT", "__proto__": [], "maxItems": "many", "minItems": "1"}}]'
  expect(readCatalog(text)[0].parameters).toStrictEqual({ type: 'object', maxItems: 'many', minItems: 1 })
})
