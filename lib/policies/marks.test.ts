import { expect, test } from 'vitest'
import { markFinder, marksOf } from './marks'

test.each([
  ['it is 7180', '[7179,7180,7181]', ['7180']],
  ['it is 200', '100,200,300', ['200']],
  ['it is $1,200.50', '{"sum":1200.5}', ['1200.5']],
  ['it is 1200', 'a sum of 1,200.', ['1200']],
  ['ask for Ada', String.raw`"first\nada"`, ['ada']],
  ['1. Nothing is wrong here', 'nothing in 1 place', []],
])('%j takes from %j: %j', (said, held, keys) => {
  expect([...markFinder(new Set(marksOf(said).map(({ key }) => key)))(held)]).toEqual(keys)
})
