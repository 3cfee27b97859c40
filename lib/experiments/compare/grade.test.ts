import { expect, test } from 'vitest'
import { gradeRun, numbersIn, readJudgement } from './grade'

const turnOf = (text, reason) => ({ iterations: [{ reply: { parts: [{ type: 'text', text }] } }], stopped: { reason } })
const calls = new Map([
  ['1', { request: { name: 'read' }, attempts: [{}] }],
  ['2', { request: { name: 'refused' }, attempts: [] }],
])
const passes = (check, text, reason = 'answered') =>
  gradeRun({ calls, main: { turns: [turnOf(text, reason)] } }, [check]).every(({ passed }) => passed)

test.each([
  [{ text: 'New York' }, 'It is new\n york.', true],
  [{ text: 'York' }, 'Leeds', false],
  [{ pattern: '^it.*so$' }, 'It is\nso', true],
  [{ number: 1234.5 }, 'That is $1,234.50.', true],
  [{ number: 16 }, 'It is 160, or 1.6.', false],
  [{ number: 5 }, 'It is -5.', false],
  [{ number: 10, within: 0.1 }, 'About 10.1', true],
  [{ number: 10, within: 0.1 }, 'About 10.11', false],
  [{ called: 'read' }, '', true],
  [{ called: 'refused' }, '', false],
  [{ notCalled: 'refused' }, '', false],
  [{ notCalled: 'write' }, '', true],
  [{ stop: 'iteration-cap' }, '', false],
])('%j on %j is %s', (check, text, passed) => expect(passes(check, text)).toBe(passed))

test('a turn that a cap ended fails, unless that is what was expected', () => {
  expect([passes({ called: 'read' }, '', 'token-cap'), passes({ stop: 'token-cap' }, '', 'token-cap')]).toEqual([
    false,
    true,
  ])
})

test('a runaway pattern is stopped', () => {
  expect(() => passes({ pattern: '(a+)+$' }, `${'a'.repeat(60)}!`)).toThrow('was stopped')
})

test('a dash is a minus only where it stands alone before a number', () => {
  expect(numbersIn('From 5-10, then −3 and -$4.\n- 7 items')).toEqual([5, 10, -3, -4, 7])
})

test.each([
  ['It is right.\nPASS', true],
  ['It would pass with a unit.\n\n**Fail.**', false],
  ['Verdict: pass', true],
  ['FAIL: it names Lyon', false],
  ['It does not PASS', undefined],
  ['The answer should have said PASS or FAIL, I think', undefined],
  ['', undefined],
])('a judge that says %j means %s', (reply, verdict) => expect(readJudgement(reply)).toBe(verdict))
