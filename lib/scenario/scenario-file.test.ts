import { expect, test } from 'vitest'
import { BUILTIN_SCENARIOS } from '../samples/builtin-scenarios'
import { readScenario, writeScenario } from './scenario-file'

test.each([...BUILTIN_SCENARIOS])('%s survives YAML, JSON and the way Windows saves them', (_, scenario) => {
  for (const text of [writeScenario(scenario), JSON.stringify(scenario, null, '\t')])
    for (const saved of [text, `\uFEFF\r\n${text.replaceAll('\n', '\r\n')}\r\n\r\n`])
      expect(readScenario(saved, 'file')).toEqual(scenario)
})

test('a model can be one word, and a key with no value is left at its default', () => {
  expect(readScenario('model: ollama:qwen3:0.6b\nsamples:', 'file')).toMatchObject({
    model: { provider: 'ollama', id: 'qwen3:0.6b' },
    samples: [],
  })
})

const laughs = [
  'a0: &a0 [x, x]',
  ...Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`),
].join('\n')

test.each([
  ['', 'file is empty'],
  ['name: [', 'not valid YAML or JSON'],
  ['sytem: Hi', '"sytem"'],
  ['version: 2', 'needs a newer Turnscope'],
  ['caps: {iterations: 0}', 'caps.iterations'],
  ['caps: {iterations: "4"}', 'which its quotes make text'],
  ['faults: [{tool: a, kind: melt}]', 'faults[0].kind'],
  ['script: [{message: "(", rules: []}]', 'expected a regular expression'],
  ['data: &self {memories: [*self]}', 'not valid YAML'],
  [laughs, 'alias'],
  [`system: ${'['.repeat(100_000)}`, 'levels deep'],
])('bad file %# names its cause', (text, cause) => {
  expect(() => readScenario(text, 'file')).toThrow(cause)
})
