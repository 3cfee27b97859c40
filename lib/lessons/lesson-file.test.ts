import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import YAML from 'yaml'
import { SAMPLE_KEY } from '../redaction/secrets'
import { COURSE } from './course'
import { scenarioOf } from './lesson'
import { readLesson, writeLesson } from './lesson-file'
import { playScenario } from './play.test-support'
import { splitProse } from './split-prose'
import { flip } from './switches'

const manual = readFileSync(new URL('../../docs/guides/write-a-lesson.md', import.meta.url), 'utf8')
const EXAMPLE = /```yaml\r?\n(.+?)```/s.exec(manual)[1]
const edited = (change) => JSON.stringify({ ...YAML.parse(EXAMPLE), ...change })
const question = { question: 'Why?', options: ['A', 'B'], answer: 1, why: 'So.' }

test("the manual's example runs, and its switch changes the answer", async () => {
  const lesson = readLesson(EXAMPLE, 'a.yaml')
  expect((await playScenario(scenarioOf(lesson, []))).answer).toBe('It is 42.')
  expect((await playScenario(scenarioOf(lesson, ['dead']))).answer).toBe('My calculator is down.')
})

test.each(COURSE)('$id reads back from its download', ({ lesson }) => {
  expect(readLesson(writeLesson(lesson), 'a.yaml')).toEqual(lesson)
})

test('a BOM, CRLF, letter case, JSON and keys left empty read the same', () => {
  const clean = readLesson(EXAMPLE, 'a.yaml')
  expect(readLesson(`\uFEFF${EXAMPLE.replace(/\r?\n/g, '\r\n')}`, 'a.yaml')).toEqual(clean)
  expect(readLesson(EXAMPLE.replace('step: call', 'step: Call'), 'a.yaml')).toEqual(clean)
  expect(readLesson(edited({}), 'a.json')).toEqual(clean)
  expect(readLesson(`${EXAMPLE}  faults:\nlistings:\n`, 'a.yaml')).toEqual(clean)
})

test.each([
  ['', 'a.yaml is not a lesson'],
  ['name: A scenario', 'a.yaml is not a lesson'],
  ['title: A\ntitle: B', 'The key "title" is there twice'],
  ['title: [', 'a.yaml is not valid YAML or JSON'],
  ['title: &a [*a]', 'a.yaml is not valid YAML or JSON'],
  ['#'.repeat(1_000_001), 'larger than the 1 MB'],
  [edited({ intro: undefined }), 'intro: is missing'],
  [edited({ intor: 'x' }), 'intor'],
  [edited({ version: 2 }), 'needs a newer Turnscope'],
  [edited({ intro: SAMPLE_KEY }), 'holds a secret (OpenAI key)'],
  [
    edited({ predict: { ...question, answer: 0 } }),
    'predict.answer: expected the number of one of the options, from 1',
  ],
  [
    edited({ closing: { ...question, options: [1.5, 'B'] } }),
    'closing.options[0]: expected text, so put it in quotes (got 1.5)',
  ],
  [edited({ closing: { ...question, options: ['A', 'A'] } }), 'two are the same'],
  [edited({ scenario: {} }), 'scenario.samples: expected a message'],
  [edited({ compare: 'x' }), 'compare: no switch has the id "x"'],
  [edited({ switches: [{ id: 'a', label: 'A', needs: 'a' }] }), 'switches[0].needs: no earlier switch'],
  [edited({ switches: ['A', 'B'].map((label) => ({ id: 'a', label })) }), 'switches[1].id: "a" is used twice'],
  [
    edited({ switches: [{ id: 'a', label: 'A', patch: { caps: { iterations: 0 } } }] }),
    'switches[0].patch.caps.iterations',
  ],
])('bad file %# is refused with the place and the cause', (text, message) => {
  expect(() => readLesson(text, 'a.yaml')).toThrow(message)
})

test('a switch brings what it needs, takes its dependants with it, and turns off what clashes', () => {
  const { switches } = COURSE.find(({ id }) => id === 'refund').lesson
  expect(flip(switches, [], 'admin')).toEqual(['limit', 'admin'])
  expect(flip(switches, ['optional', 'limit', 'admin'], 'limit')).toEqual(['optional'])
  expect(flip(switches, ['limit', 'admin'], 'customer')).toEqual(['limit', 'customer'])
  expect(flip(switches, ['optional', 'limit', 'admin'], 'summit')).toEqual(['optional', 'summit'])
})

test('any flips of a built-in lesson give a valid scenario, with every need met', () => {
  const property = fc.property(fc.constantFrom(...COURSE), fc.array(fc.nat()), ({ lesson }, places) => {
    const { switches } = lesson
    const on = places.reduce((before, place) => flip(switches, before, switches[place % switches.length].id), [])
    expect(switches.filter(({ id, needs }) => on.includes(id) && needs && !on.includes(needs))).toEqual([])
    expect(scenarioOf(lesson, on).name).toBe(lesson.scenario.name)
  })
  fc.assert(property, { seed: 1 })
})

test('a term is defined at its first whole use, and never inside code', () => {
  expect(splitProse('`cap` caption Caps cap C++', { cap: 'a limit', 'c++': 'a language' })).toEqual([
    { text: 'cap', code: true },
    { text: ' caption ' },
    { text: 'Caps', definition: 'a limit' },
    { text: ' ' },
    { text: 'cap' },
    { text: ' ' },
    { text: 'C++', definition: 'a language' },
  ])
})
