import { expect, test } from 'vitest'
import { withoutAdoptedWording } from './adopted-wording'

const listed = (server, description) => ({
  source: { kind: 'mcp', server, name: 'read' },
  description,
  parameters: { properties: { path: { description: 'Where' }, lines: {} } },
})

test('an override goes once its source says the same, and the rest stays', () => {
  const overrides = {
    'a/read': { description: 'New. ', effect: 'read-only', parameterDescriptions: { path: 'Where', lines: 'Most' } },
    'b/read': { description: 'New.' },
    'down/read': { description: 'New.' },
  }
  expect(withoutAdoptedWording(overrides, [listed('a', 'New.'), listed('b', 'New.')])).toEqual({
    'a/read': { effect: 'read-only', parameterDescriptions: { lines: 'Most' } },
    'down/read': { description: 'New.' },
  })
})

test('one that still changes what a model reads is kept', () => {
  const reworded = { ...listed('a', 'New.'), original: listed('a', 'Old.') }
  const mine = { description: 'New.' }
  expect(withoutAdoptedWording({ 'a/read': mine }, [reworded])).toBeUndefined()
  expect(withoutAdoptedWording({ read: mine }, [listed('b', 'New.'), reworded])).toBeUndefined()
  expect(
    withoutAdoptedWording({ read: { description: 'Wide.' }, 'a/read': mine }, [listed('a', 'New.')]),
  ).toBeUndefined()
})
