import { expect, test } from 'vitest'
import { textOf } from '../../../base/content'
import { toolResult } from '../../mcp/result'
import { lint } from '../lint'
import { readForLint } from '../read-for-lint'
import { RESULT_RULES } from './result-rules'

const rows = (count) => Array.from({ length: count }, (_, id) => ({ id, name: `Parcel ${id}`, state: 'on its way' }))
const json = JSON.stringify

function found(texts, { args = {}, takes = [], ...result } = {}) {
  const { content, isError = false } = toolResult({
    content: [texts].flat().map((text) => ({ type: 'text', text })),
    ...result,
  })
  const properties = Object.fromEntries(takes.map((name) => [name, {}]))
  const tool = { description: '', identity: {}, parameters: { type: 'object', properties } }
  const text = textOf(content)
  const returned = { name: 'list_parcels', tool, args, content, text, isError, tokens: () => text.length / 4 }
  return RESULT_RULES.flatMap(({ id, check }) => (check(returned) ? id : []))
}
const failed = { isError: true }

test.each([
  ['fat-result', json(rows(300)), { takes: ['depot', 'context_lines'] }],
  ['structured-copy', json({ rows: rows(300) }), { takes: ['limit'], structuredContent: { rows: rows(300) } }],
  ['repeated-json', [json(rows(3)), json(rows(3), null, 2)]],
  ['repeated-json', `Found these: ${json({ rows: rows(3) })}`, { structuredContent: { rows: rows(3) } }],
  ['repeated-json,escaped-json', json({ data: rows(3), text: json(rows(3)) })],
  ['escaped-json', json({ status: 200, body: json(rows(2)) })],
  ['escaped-json', json(json(rows(2)))],
  ['failure-as-success', 'Error: no parcel 7'],
  ['failure-as-success', 'Error fetching parcels: the depot is closed'],
  ['failure-as-success', 'Document a.docx does not exist'],
  ['failure-as-success', json({ success: false, message: 'The depot is closed' })],
  ['failure-as-success,dead-end-error', json({ error: 'Something went wrong' })],
  ['dead-end-error', 'Error executing tool list_parcels: 500 Internal Server Error', failed],
  ['dead-end-error', "TypeError: Cannot read properties of undefined (reading 'id')", failed],
  ['dead-end-error', '', failed],
])('%s is found (%#)', (rules, texts, options) => {
  expect(found(texts, options).join()).toBe(rules)
})

test.each([
  [json(rows(300)), { takes: ['pageSize'] }],
  [json({ rows: rows(300), next_cursor: 'b' })],
  [json({ rows: rows(3) }), { structuredContent: { rows: rows(3) } }],
  [json({ source: rows(1)[0], target: rows(1)[0] })],
  [json({ content: json(rows(3)) }), { args: { path: 'rows.json' } }],
  [json({ error: null, rows: [] })],
  [json({ id: 7, status: 'error', error: 'The job ran out of memory' })],
  ['Error handling in Rust: a guide'],
  ['Error: disk full', { args: { path: 'app.log' } }],
  ['Error: 3 tests failed', { args: { command: 'npm test' } }],
  ['No matches found'],
  ['No parcel 7. Call list_parcels for the ids.', failed],
  ['找不到包裹', failed],
  ['Exit code 1', { ...failed, args: { command: 'grep a b' } }],
])('a near miss passes (%#)', (texts, options) => {
  expect(found(texts, options)).toEqual([])
})

test.each([
  ['Gets data.', true],
  ['Returns some information', true],
  ['Gets tracking data.', false],
])('"%s" says nothing: %s', (description, isVague) => {
  const findings = lint(readForLint(json([{ name: 'parcels', description, inputSchema: { type: 'object' } }])))
  expect(findings.some(({ rule, severity }) => rule === 'restates-name' && severity === 'warning')).toBe(isVague)
})
