import { expect, test } from 'vitest'
import { parsePolicy } from './policy'
import { newPolicySession } from './withheld'

const linesOf = (name) => Array.from({ length: 300 }, (_, line) => `${name} line ${line}\n`).join('')
const newSession = () => newPolicySession('read_more', { count: (text) => Math.ceil(text.length / 4) })
const WINDOW = parsePolicy('window:200')

test('the pages of each result hold all of it, under a handle of its own', () => {
  const session = newSession()
  const results = [linesOf('apple'), linesOf('pear')]
  const firstPages = results.map((result) => session.apply(result, false, WINDOW))
  for (const [index, first] of firstPages.entries()) {
    const [, count, result] = /\[Page 1 of (\d+)\..*read_more with \{"result":"(\w+)"/.exec(first)
    const rest = Array.from({ length: count - 1 }, (_, page) => session.fetch({ result, page: page + 2 }))
    expect([first, ...rest].join('').replace(/\[Page [^\]]*\]/g, '')).toBe(results[index])
  }
  expect(session.fetch({ result: 'r2', search: 'line 271' })).toContain('pear line 271')
  expect(session.fetch({ result: 'r1', page: 999 })).toMatchObject({ error: 'no_such_page' })
})

test('what another policy withholds cannot be fetched', () => {
  const session = newSession()
  expect(session.apply(linesOf('apple'), false, parsePolicy('head:200'))).toContain('[Trimmed')
  expect(session.fetch({ result: 'r1' })).toMatchObject({ error: 'unknown_result' })
})
