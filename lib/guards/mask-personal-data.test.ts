import { expect, test } from 'vitest'
import { maskPersonalData } from './mask-personal-data'

test.each([
  ['ana.lee+bank@example.co.uk', 'email address'],
  ['+44 20 7946 0958', 'phone number'],
  ['+1 (415) 555-0132', 'phone number'],
  ['(415) 555-0132', 'phone number'],
  ['415-555-0132', 'phone number'],
  ['020 7946 0958', 'phone number'],
  ['4111 1111 1111 1111', 'card number'],
  ['378282246310005', 'card number'],
  ['GB82 WEST 1234 5698 7654 32', 'bank account'],
  ['078-05-1120', 'national id'],
  ['AB 12 34 56 C', 'national id'],
])('masks %s', (text, kind) => {
  expect(maskPersonalData(`It is ${text}.`)).toEqual({ text: `It is [masked: ${kind}].`, masked: [kind] })
  expect(JSON.parse(maskPersonalData(JSON.stringify(`a\n${text}`)).text)).toBe(`a\n[masked: ${kind}]`)
})

test.each([
  '4111 1111 1111 1112',
  '2027-01-15 10:30:00 and 1700000000000',
  '0.4111111111111111 and 192.168.100.1000',
  'react@19.3.1, logo@2x.png and git@github.com:a/b',
  '123e4567-e89b-12d3-a456-426614174000',
])('leaves %s', (text) => {
  expect(maskPersonalData(text)).toEqual({ text, masked: [] })
})
