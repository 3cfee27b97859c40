import { expect, test } from 'vitest'
import { colouredLines } from './syntax'

test('a part of a file keeps its lines and text, and gains colours', () => {
  const lines = ['  }', '', 'const rate = 5 /* a', 'day */ + "<b>']
  const coloured = colouredLines(lines.join('\n'), 'typescript')
  expect(coloured.map((line) => line.map(({ text }) => text).join(''))).toEqual(lines)
  expect(coloured[2]).toContainEqual({ text: '5', classes: 'text-guard' })
  expect(coloured[3][0]).toEqual({ text: 'day */', classes: 'text-muted italic' })
})
