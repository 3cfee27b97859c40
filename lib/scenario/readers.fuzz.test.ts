import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { play, stopOf, virtualClock } from '../loop/harness.test-support'
import { InputError } from '../base/input-error'
import { fuzzRuns, mutatedJson, mutatedText, mutatedValue } from '../base/mutations.test-support'
import { readCatalog } from '../tools/config/catalog-file'
import { readMcpConfig } from '../tools/config/mcp-config'
import { readRunFile, writeRunFile } from '../trace/files/run-file'
import { Scenario } from './scenario'
import { BUILTIN_SCENARIOS } from '../samples/builtin-scenarios'
import { readLesson, writeLesson } from '../lessons/lesson-file'
import { readScenario, writeScenario } from './scenario-file'
import { catalogChangesOf } from '../tools/diff/diff-catalogs'
import { readSnapshot } from '../tools/diff/read-snapshot'
import { snapshotText } from '../tools/diff/snapshot'
import { applyVariant } from '../variants/apply-variant'
import { readVariant, writeVariant } from './variant-file'

const numRuns = fuzzRuns(200)

const city = { type: 'object', properties: { city: { type: 'string', pattern: '^\\w+$' } }, required: ['city'] }
const scenario = {
  name: 'Weather',
  samples: ['Weather in Oslo?'],
  user: 'ann',
  people: [{ id: 'ann', private: ['Her street'] }],
  builtins: ['calculate'],
  tools: [
    { name: 'weather', effect: 'read-only', parameters: city, answer: { kind: 'canned', result: { celsius: 4 } } },
    { name: 'helper', effect: 'read-only', answer: { kind: 'agent', system: 'Help.', tools: ['weather'] } },
  ],
  overrides: { weather: { retries: 1, parameterDescriptions: { city: 'A city' }, identity: { who: 'user' } } },
  faults: [{ tool: 'weather', kind: 'fail-first', calls: 1 }],
  caps: { iterations: 3 },
  script: [
    {
      message: 'in (?<city>\\w+)',
      rules: [
        {
          when: { calls: { weather: 0 } },
          call: [{ tool: 'weather', args: { city: '{{city}}' } }, { tool: 'helper' }],
        },
        { when: { saw: { weather: '(?<c>\\d+)' } }, say: 'It is {{= c * 2}}.' },
      ],
    },
  ],
}
const question = { question: 'Which?', options: ['A', 'B'], answer: 1, why: 'So.' }
const lesson = {
  title: 'Weather',
  intro: 'Look.',
  predict: question,
  closing: question,
  notes: [{ step: 'call', tool: 'weather', text: 'It runs.' }],
  switches: [
    { id: 'a', label: 'A', patch: { caps: { iterations: 1 }, faults: null } },
    { id: 'b', label: 'B', needs: 'a', patch: { checks: { schema: false } } },
  ],
  compare: 'a',
  terms: { tool: 'A function.' },
  scenario: { samples: ['Hi'], builtins: ['calculate'] },
}
const gemini = {
  type: 'OBJECT',
  properties: { a: { type: 'ARRAY', nullable: true, items: { anyOf: [{ type: 'STRING' }] } } },
}
const catalog = {
  tools: [
    { name: 'mcp', description: 'One.', inputSchema: city },
    { type: 'function', function: { name: 'openai', parameters: city } },
    { functionDeclarations: [{ name: 'gemini', parameters: gemini }] },
  ],
}
const config = {
  mcpServers: {
    local: { command: 'node "my server.js"', args: ['--token', 'abc123', 8], env: { KEY: '${env:KEY}' }, cwd: '.' },
    remote: {
      url: 'http://me:pw@127.0.0.1:1/mcp?key=abc',
      headers: { Authorization: 'Bearer x' },
      oauth: { clientId: 'a' },
    },
  },
}

const variant = {
  name: 'Slim',
  policy: ['head:300', 'weather=pick:celsius'],
  tools: ['weather'],
  overrides: scenario.overrides,
  system: 'Be brief.',
  model: 'openai:gpt-4o',
  servers: { local: { command: 'node', args: ['server.js'] } },
  faults: scenario.faults,
  command: ['agent', 8080, '{message}'],
  env: { DEBUG: true },
}
const snapshot = {
  instructions: 'Ask first.',
  tools: [
    { name: 'a', title: 'A', inputSchema: city, outputSchema: city, annotations: { readOnlyHint: true } },
    {
      name: 'b',
      inputSchema: {
        $defs: { city },
        anyOf: [{ $ref: '#/$defs/city' }, { properties: { n: { enum: [1, 2], maximum: 2 } } }],
      },
    },
  ],
}
const soundSnapshot = readSnapshot(JSON.stringify(snapshot), 'The sample')

/** What was read, or undefined after an error that is meant for people. */
function attempt(read, text) {
  try {
    return read(text)
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    expect(error.message).toMatch(/^.{10,1000}$/)
  }
}

describe.each([
  {
    name: 'scenario',
    read: (text) => readScenario(text, 'The file'),
    texts: [mutatedJson(scenario), mutatedText(writeScenario(Scenario.parse(scenario)))],
    check: (read) => expect(readScenario(writeScenario(read), 'The copy')).toEqual(read),
  },
  {
    name: 'lesson',
    read: (text) => readLesson(text, 'The file'),
    texts: [mutatedJson(lesson), mutatedText(writeLesson(readLesson(JSON.stringify(lesson), 'The sample')))],
    check: (read) => expect(readLesson(writeLesson(read), 'The copy')).toEqual(read),
  },
  {
    name: 'variant',
    read: (text) => readVariant(text, 'The file'),
    texts: [mutatedJson(variant), mutatedText(writeVariant(readVariant(JSON.stringify(variant), 'The sample')))],
    check(read) {
      expect(readVariant(writeVariant(read), 'The copy')).toEqual(read)
      attempt((given) => applyVariant(given, []), read)
    },
  },
  {
    name: 'snapshot',
    read: (text) => readSnapshot(text, 'The file'),
    texts: [mutatedJson(snapshot)],
    check(read) {
      expect(catalogChangesOf(read, readSnapshot(snapshotText(read), 'The copy'))).toEqual([])
      expect(catalogChangesOf(read, soundSnapshot).length > 0).toBe(catalogChangesOf(soundSnapshot, read).length > 0)
    },
  },
  { name: 'catalog', read: readCatalog, texts: [mutatedJson(catalog)], check: (tools) => Scenario.parse({ tools }) },
  {
    name: 'mcpServers',
    read: readMcpConfig,
    texts: [mutatedJson(config), mutatedJson(config.mcpServers.local), mutatedJson(config.mcpServers.remote)],
    check: ({ servers }) => Scenario.parse({ servers }),
  },
])('the $name reader', ({ read, texts, check }) => {
  test('makes a valid value or a one-line error of a damaged file', () => {
    const results = fc.sample(fc.oneof(...texts), { seed: 1, numRuns }).map((text) => attempt(read, text))
    const valid = results.filter(Boolean)
    valid.forEach((value) => check(value))
    expect(valid.length).toBeGreaterThan(0)
    expect(valid.length).toBeLessThan(numRuns)
  })

  test('refuses deep nesting', () => {
    expect(() => read('{"a":'.repeat(50_000) + '1' + '}'.repeat(50_000))).toThrow('more than 100 levels deep')
  })
})

test('a damaged scenario that is accepted runs to a stop or a pause, and exports', async () => {
  let played = 0
  const damaged = fc.oneof(mutatedValue(scenario), mutatedValue(BUILTIN_SCENARIOS.get('trip-cost')))
  for (const given of fc.sample(damaged, { seed: 2, numRuns: numRuns * 2 })) {
    const read = Scenario.safeParse(given).data
    const run =
      read &&
      (await play({ scenario: read, message: read.samples[0] || 'Hi', clock: virtualClock() }).catch((error) => {
        if (!(error instanceof InputError)) throw error
      }))
    if (!run) continue
    played++
    expect(stopOf(run) ?? run.paused).toBeDefined()
    expect(readRunFile(writeRunFile('a', run.events), 'The export').run.events).toHaveLength(run.events.length)
  }
  expect(played).toBeGreaterThan(20)
})
