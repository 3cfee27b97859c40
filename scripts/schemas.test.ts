// `npm run schemas` writes the files that this compares with.
import { readFileSync } from 'node:fs'
import addFormats from 'ajv-formats'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { expect, test } from 'vitest'
import YAML from 'yaml'
import { play, virtualClock } from '../lib/loop/harness.test-support'
import { RecordingFile } from '../lib/proxy/replay/recording-file'
import { BUILTIN_SCENARIOS } from '../lib/samples/builtin-scenarios'
import { writeScenario } from '../lib/scenario/scenario-file'
import { RunFile, writeRunFile } from '../lib/trace/files/run-file'
import { Scenario } from '../lib/scenario/scenario'
import { VariantFile } from '../lib/scenario/variant-file'
import { jsonSchemaOf } from './json-schema'
import { blocksOf } from './manual/markdown'
import { openApi } from './openapi'

const schemas = {
  scenario: jsonSchemaOf(Scenario, 'Turnscope scenario'),
  variant: jsonSchemaOf(VariantFile, 'Turnscope variant'),
  run: jsonSchemaOf(RunFile, 'Turnscope run file'),
  recording: jsonSchemaOf(RecordingFile, 'Turnscope recording'),
  openapi: openApi(),
}

function checkerOf(name) {
  const validate = addFormats(new Ajv2020({ strictTypes: false })).compile(schemas[name])
  return (text) => (validate(name === 'run' ? JSON.parse(text) : YAML.parse(text)), validate.errors ?? [])
}

test.each(Object.keys(schemas))('the published %s schema is current (npm run schemas mends it)', (name) =>
  expect(`${JSON.stringify(schemas[name], null, 2)}\n`).toMatchFileSnapshot(`../public/schemas/${name}.json`),
)

test("the built-in scenarios and the manual's examples fit the schema, and mistakes do not", () => {
  const problemsOf = checkerOf('scenario')
  const examples = ['scenario', 'scripted-model', 'policies']
    .flatMap((page) => blocksOf(readFileSync(`docs/reference/${page}.md`, 'utf8'), 'yaml'))
    .concat(readFileSync('docs/examples/weather.yaml', 'utf8'))
  expect(examples).not.toEqual([])
  for (const text of [
    ...examples,
    ...[...BUILTIN_SCENARIOS.values()].map(writeScenario),
    'cheaper: {model: "openai:a"}',
  ])
    expect(problemsOf(text)).toEqual([])
  for (const text of ['sytem: Hi', 'version: 2', 'model: 4', 'caps: {iterations: 0}', 'tools: [{name: a}]'])
    expect(problemsOf(text), text).not.toEqual([])
})

test('a variant may give one value in place of a list, as its reader allows', () => {
  const problemsOf = checkerOf('variant')
  for (const text of [
    '{policy: full, tools: a, model: "openai:a"}',
    '{policy: [full], command: [a, 1], env: {A: true}}',
  ])
    expect(problemsOf(text), text).toEqual([])
  for (const text of ['polcy: full', 'command: a b', 'tools: {a: 1}']) expect(problemsOf(text), text).not.toEqual([])
})

test('a run of each built-in scenario fits the schema, and one with a broken event does not', async () => {
  const problemsOf = checkerOf('run')
  let text
  for (const scenario of [...BUILTIN_SCENARIOS.values()].filter(({ servers }) => Object.keys(servers).length === 0)) {
    text = writeRunFile('a', (await play({ scenario, message: scenario.samples[0], clock: virtualClock() })).events)
    expect(problemsOf(text)).toEqual([])
  }
  expect(problemsOf(text.replace('"turn-started"', '"turn-begun"'))).not.toEqual([])
})
