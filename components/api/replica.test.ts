import { beforeEach, expect, test } from 'vitest'
import { documentsOf } from './documents'
import { allEdits, apply, resolve, useReplica } from './replica'

const cases = documentsOf('cases')
const shown = () => cases.all().get('a')
const receive = (version, body) => apply({ stored: [{ kind: 'cases', id: 'a', version, body }] })
const markSent = () => apply({ edits: allEdits().map((edit) => ({ ...edit, sent: edit.body })) })

beforeEach(() => {
  useReplica.setState(useReplica.getInitialState())
  receive(1, 'first')
})

test('what is typed while a write is under way is no conflict with that write', () => {
  cases.set('a', 'second')
  markSent()
  cases.set('a', 'third')
  receive(2, 'second')
  expect([shown(), allEdits()]).toMatchObject(['third', [{ base: 'second', problem: undefined }]])
})

test('going back to the stored text while a write is under way is still sent', () => {
  cases.set('a', 'second')
  markSent()
  cases.set('a', 'first')
  receive(2, 'second')
  expect([shown(), allEdits().length]).toEqual(['first', 1])
})

test('an answer that arrives late does not bring an older version back', () => {
  receive(3, null)
  receive(2, 'second')
  expect(shown()).toBeUndefined()
})

test.each([
  ['mine', 'typed here', 1],
  ['stored', 'typed there', 0],
])('a conflict keeps what was typed on screen until the person chooses %s', (keep, text, waiting) => {
  cases.set('a', 'typed here')
  receive(2, 'typed there')
  expect([shown(), allEdits()[0].problem.type]).toEqual(['typed here', 'conflict'])
  resolve(allEdits()[0], keep)
  expect([shown(), allEdits().map(({ problem }) => problem)]).toEqual([text, Array.from({ length: waiting })])
})
