import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { count } from './count'

const folder = mkdtempSync(join(tmpdir(), 'turnscope-count-'))
afterAll(() => rmSync(folder, { recursive: true }))

function countText(text) {
  writeFileSync(join(folder, 'requests.jsonl'), text)
  return count(join(folder, 'requests.jsonl'))
}

const line = (content) => JSON.stringify({ model: 'gpt-4o', request: { messages: [{ role: 'user', content }] } })

test('counts each line in order, however the file was saved', async () => {
  const { json } = await countText(`\uFEFF${line('Hello')}\r\n\r\n${line('Hello there')}\r\n`)
  expect(json).toEqual([{ inputTokens: 8 }, { inputTokens: 9 }])
})

test.each([
  ['{"model"', 'it is not JSON'],
  ['{"model":"gpt-4o"}', 'it has no "request"'],
  ['{"request":{"input":"Hi"}}', 'it has no "model"'],
  ['{"model":"gpt-4o","request":{}}', 'the request has no "messages"'],
])('names the line and the fault in %s', async (bad, fault) => {
  await expect(countText(`${line('Hi')}\n${bad}`)).rejects.toThrow(new RegExp(`line 2 of .*${fault}`))
})
