import fc from 'fast-check'
import { expect, test } from 'vitest'
import YAML from 'yaml'
import { BUILTIN_SCENARIOS } from '../../samples/builtin-scenarios'
import { InputError } from '../../base/input-error'
import { mutatedJson, mutatedText } from '../../base/mutations.test-support'
import { variantNames } from './design'
import { designOf, readData, writeDesign } from './design-file'
import { SAMPLE_DESIGN } from './sample'
import { scenarioFor } from './vary'

const FILE = `name: Shipping
scenario: retries
model: ollama:qwen3:0.6b
repeats: 3
judge: openai:gpt-5
variants:
  - full
  - { name: paged, policy: [head:900, read_file_slice=window:300], retries: 1 }
  - tools: [read_file, calculate]
    faults: { tool: read_file, kind: flaky }
expect: { called: read_file, stop: [answered, iteration-cap] }
tasks:
  - Say hello.
  - message: What does it cost?
    expect:
      - euros
      - { number: [3, 4.5], within: 0.1, pattern: 'a|b' }
      - after: { tool: run_read_only_tests, pattern: '"failed":0' }
      - judge: It is polite.
  - { message: And now?, earlier: [Hello], scenario: { system: Be brief. } }
`

async function lookUp(name) {
  if (!BUILTIN_SCENARIOS.has(name)) throw new InputError('No such scenario.')
  return BUILTIN_SCENARIOS.get(name)
}
const read = async (text) => designOf(readData(text, 'x.yaml'), 'x.yaml', lookUp)

test('short forms are spelt out, and a written file reads back the same', async () => {
  const design = await read(FILE)
  expect(variantNames(design.variants)).toEqual(['full', 'paged', 'read_file + calculate, read_file flaky'])
  expect(design.tasks[1].expect.slice(0, 4)).toEqual([
    { text: 'euros' },
    { number: 3, within: 0.1 },
    { number: 4.5, within: 0.1 },
    { pattern: 'a|b' },
  ])
  expect(writeDesign(design)).toContain('scenario: retries')
  for (const each of [design, SAMPLE_DESIGN]) expect(await read(writeDesign(each))).toEqual(each)
})

test('a file as people save it reads the same', async () => {
  for (const text of [
    `\uFEFF${FILE}`,
    FILE.replaceAll('\n', '\r\n'),
    `# Title\n\n---\n${FILE}\n\n`,
    JSON.stringify(YAML.parse(FILE)),
  ])
    expect(await read(text)).toEqual(await read(FILE))
  expect((await read('variants:\n  - policy: full\n    model:\ntasks:\n  - message: Hi\n    expect:')).tasks).toEqual([
    { message: 'Hi', expect: [] },
  ])
})

test.each([
  ['', 'is not an experiment'],
  ['system: Hello', 'is not an experiment'],
  ['tasks: [a]', 'expected a list of variants'],
  ['tasks: []\nvariants: [full]', 'at least one task'],
  ['tasks: [a]\nvariants: [half]', 'expected full, compact, head:TOKENS'],
  ['tasks: [a]\nvariants: [full]\nexpect: 007', 'put it in quotes'],
  ['tasks: [a]\nvariants: [full]\nexpect: { number: "1,234" }', 'plain number'],
  ['tasks: [a]\nvariants: [full]\nexpect: { pattern: "(" }', 'regular expression'],
  ['tasks: [a]\nvariants: [full]\nexpect: { within: 1 }', 'beside "within"'],
  ['tasks: [a]\nvariants: [full]\nexpect: { txet: a }', 'txet'],
])('%j is refused', (text, message) => expect(read(text)).rejects.toThrow(message))

test('too many tasks or variants are refused with the limit', async () => {
  const many = (tasks, variants) =>
    read(JSON.stringify({ tasks: Array(tasks).fill('a'), variants: Array(variants).fill('full') }))
  await expect(many(5001, 1)).rejects.toThrow('tasks: expected at most 5,000 tasks')
  await expect(many(1, 13)).rejects.toThrow('variants: expected at most 12 variants')
})

test('a recorded result is saved to the letter', async () => {
  const long = 'word '.repeat(30)
  const results = [`${long}\n  ${long}\n\t${long}\nend`, `  ${long}\n${long}`, `${long}\r\n \n${long}`, ' \n']
  const recorded = results.map((result) => ({ args: {}, result, isError: false }))
  const scenario = { tools: [{ name: 'look', description: '', answer: { kind: 'hand', recorded } }] }
  const design = await read(JSON.stringify({ scenario, tasks: [{ message: 'a', scenario }], variants: ['full'] }))
  expect(await read(writeDesign(design))).toEqual(design)
})

test(
  'a damaged file is refused in words, or gives a design that can be varied and written',
  () =>
    fc.assert(
      fc.asyncProperty(fc.oneof(mutatedText(FILE), mutatedJson(YAML.parse(FILE))), async (text) => {
        const design = await read(text).catch((error) => void expect(error).toBeInstanceOf(InputError))
        if (!design) return
        for (const variant of design.variants) scenarioFor(design, design.tasks[0], variant)
        const written = writeDesign(design)
        expect(writeDesign(await read(written))).toBe(written)
      }),
      { seed: 9, numRuns: 400 },
    ),
  60_000,
)

test('a variant replaces what single tools had, and a flaky fault draws anew for each repeat', async () => {
  const design = await read(FILE)
  design.scenario = { ...design.scenario, overrides: { calculate: { observations: 'head:5', retries: 9 } } }
  expect(scenarioFor(design, {}, design.variants[1])).toMatchObject({ observations: 'head:900' })
  expect(scenarioFor(design, {}, design.variants[1]).overrides).toStrictEqual({
    calculate: { retries: 1 },
    '*': { retries: 1 },
    read_file_slice: { observations: 'window:300' },
  })
  expect([0, 1].map((draw) => scenarioFor(design, {}, design.variants[2], draw).faults[0].seed)).toEqual([1, 2])
})
