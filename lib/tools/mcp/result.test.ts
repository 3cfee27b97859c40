import { expect, test } from 'vitest'
import { textOf } from '../../base/content'
import { toolResult } from './result'

const text = (text) => ({ type: 'text', text })

test.each([
  ['the same JSON, laid out otherwise', [text('{ "b": 2,\n "a": 1 }')], { a: 1, b: 2 }],
  ['a wrapped text', [text('hello')], { content: 'hello' }],
  ['a wrapped number', [text('4')], { result: 4 }],
  ['a list with a block an item', [text('{"a":1}'), text('{"a":2}')], { result: [{ a: 1 }, { a: 2 }] }],
])('structured content that repeats %s is kept but not sent', (_, blocks, structuredContent) => {
  expect(toolResult({ content: blocks, structuredContent }).content).toEqual([
    ...blocks,
    { type: 'opaque', label: 'Structured content', value: structuredContent },
  ])
})

test('structured content that says more is sent', () => {
  expect(textOf(toolResult({ content: [text('Found 1')], structuredContent: { id: 7 } }).content)).toBe(
    'Found 1\n{"id":7}',
  )
  expect(textOf(toolResult({ content: [], structuredContent: { id: 7 } }).content)).toBe('{"id":7}')
})

test('what a model cannot take is named in text and kept whole', () => {
  const { content, isError } = toolResult({
    isError: true,
    content: [
      { type: 'image', mimeType: 'image/png', data: 'AAAA' },
      { type: 'image', mimeType: 'image/svg+xml', data: 'AAAA' },
      { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' },
      { type: 'resource', resource: { uri: 'a://1', text: 'inside' } },
      { type: 'resource', resource: { uri: 'a://2', mimeType: 'application/pdf', blob: 'AAAA' } },
      { type: 'resource_link', uri: 'a://3', name: 'Third' },
    ],
  })
  expect(isError).toBe(true)
  expect(content[0]).toEqual({ type: 'image', mediaType: 'image/png', base64: 'AAAA' })
  expect(content.flatMap((part) => part.label ?? [])).toEqual(['Image', 'Audio', 'Resource a://2', 'Resource link'])
  expect(textOf(content).split('\n')).toEqual([
    '[Image: 3 bytes of image/svg+xml, not shown]',
    '[Audio: 3 bytes of audio/wav, not shown]',
    '[Resource a://1]',
    'inside',
    '[Resource a://2: 3 bytes of application/pdf, not shown]',
    '[Resource link a://3: Third]',
  ])
})

test('deep JSON is kept as text, and refused as structured content', () => {
  const text = '['.repeat(20_000) + ']'.repeat(20_000)
  expect(toolResult({ content: [{ type: 'text', text }], structuredContent: { a: 1 } }).content[0].text).toBe(text)
  expect(() => toolResult({ content: [], structuredContent: { a: JSON.parse(text) } })).toThrow('100 levels deep')
})
