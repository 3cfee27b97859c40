import { createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { countTokens } from '../../cost/count-tokens'
import { textContent } from '../../base/content'
import { newCounter } from './counter'

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8')
const lines = (line) => Array.from({ length: 60 }, (_, n) => line(n)).join('\n')
const digest = (n, encoding) => createHash('sha256').update(String(n)).digest(encoding)

const TEXTS = {
  prose: 'The order left our warehouse yesterday, and should arrive before noon tomorrow. '.repeat(40),
  capitals: 'THE ORDER LEFT OUR WAREHOUSE YESTERDAY AND SHOULD ARRIVE BEFORE NOON. '.repeat(40),
  code: read('./thread.ts'),
  json: lines((n) => JSON.stringify({ id: n * 7919, status: 'shipped', total: n * 1.37 })),
  hex: lines((n) => digest(n, 'hex')),
  base64: lines((n) => digest(n, 'base64')),
  russian: 'Заказ был отправлен вчера и прибудет завтра. '.repeat(60),
  japanese: '注文は昨日発送され、明日到着します。'.repeat(100),
  unspaced: lines((n) => digest(n, 'hex').replace(/\d/g, '')).replaceAll('\n', ''),
}

const count = newCounter()
for (let size = 0; size < 2e6; size += TEXTS.code.length) count(textContent(TEXTS.code))

test.each(Object.entries(TEXTS))('%s is counted exactly early in a file, and closely late in it', (_, text) => {
  const exact = countTokens(text)
  expect(newCounter()(textContent(text))).toBe(exact)
  expect(Math.abs(count(textContent(text)) / exact - 1)).toBeLessThan(0.15)
})
