import { expect, test } from 'vitest'
import { formValue, unattendedAnswer } from './form-answer'
import { elicitedFields, enteredValue } from './form-fields'

const properties = {
  name: { type: 'string', default: 'Ada' },
  age: { type: 'integer', default: 30, minimum: 1 },
  score: { type: 'number', default: 95.5 },
  status: { type: 'string', enum: ['on', 'off'], enumNames: ['Active', 'Resting'], default: 'on' },
  verified: { type: 'boolean', default: true },
  pets: { type: 'array', items: { anyOf: [{ const: 'cat', title: 'Cats' }] }, default: ['cat'] },
}
const parameters = { type: 'object', properties }
const DEFAULTS = { name: 'Ada', age: 30, score: 95.5, status: 'on', verified: true, pets: ['cat'] }
const fields = elicitedFields(parameters)
const entered = (texts) => formValue(parameters, enteredValue(fields, new Map(Object.entries(texts))))

test('every kind of field that is left out gets its default', () => {
  expect(formValue(parameters)).toEqual(DEFAULTS)
  expect(entered({ name: [''] })).toEqual(DEFAULTS)
})

test('what is entered wins, also where it is false, zero or empty', () =>
  expect(entered({ score: ['0'], verified: ['false'], pets: [] })).toEqual({
    ...DEFAULTS,
    score: 0,
    verified: false,
    pets: [],
  }))

test('a value that does not fit is refused, and a field that was not asked for is dropped', () => {
  expect(() => entered({ score: ['1,5'] })).toThrow('score is "1,5"')
  expect(() => entered({ age: ['0'] })).toThrow('age')
  expect(formValue(parameters, { other: 1 })).toEqual(DEFAULTS)
})

test('choices are shown by their titles', () =>
  expect(fields.flatMap(({ choices = [] }) => choices.map(([, title]) => title))).toEqual([
    'Active',
    'Resting',
    'Yes',
    'No',
    'Cats',
  ]))

test('with nobody to ask, only an approved form that its defaults fill is accepted', () => {
  const form = { kind: 'form', message: '', parameters }
  const unfilled = {
    ...form,
    parameters: { type: 'object', properties: { why: { type: 'string' } }, required: ['why'] },
  }
  expect(unattendedAnswer(form, true)).toEqual({ action: 'accept', value: DEFAULTS })
  expect(unattendedAnswer(form, false)).toEqual({ action: 'decline' })
  for (const request of [unfilled, { kind: 'link' }, { kind: 'sampling' }])
    expect(unattendedAnswer(request, true)).toEqual({ action: 'decline' })
})
