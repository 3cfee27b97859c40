import { expect, test } from 'vitest'
import { codeIn } from './code-lines'

test.each([
  '     9→a\n    10→  b\n    11→c',
  '9\ta\r\n10\t  b\r\n11\tc\r\n',
  '00009| a\n00010|   b\n00011| c',
  '9: a\n10:   b\n11: c',
])('the numbers of %j go to the margin', (text) =>
  expect(codeIn(text).map(({ margin, text }) => `${margin}/${text}`)).toEqual(['9/a', '10/  b', '11/c']),
)

test('a diff is marked by sign', () => {
  const lines = codeIn('diff --git a/f b/f\n--- a/f\n+++ b/f\n@@ -1,2 +1,2 @@\n same\n-old\n+new')
  expect(lines.map(({ look }) => look)).toEqual([...Array(4).fill('heading'), undefined, 'removed', 'added'])
})

test.each(['- one\n- two\n+ three', '12: a\n40: b\n41: c\n90: d', '09:00 up\n10:00 out\n11:00 back', ''])(
  '%j is not code',
  (text) => expect(codeIn(text)).toBeUndefined(),
)
