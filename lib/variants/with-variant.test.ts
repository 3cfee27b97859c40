import { expect, test } from 'vitest'
import { Scenario } from '../scenario/scenario'
import { readVariant, writeVariant } from '../scenario/variant-file'
import { unappliedKeys } from './unapplied'
import { withVariant } from './with-variant'

const FILE = `
name: Slim
policy: [compact, log=window:500]
tools: [log, list]
overrides:
  log: {description: New., parameterDescriptions: {b: Second}}
  list: {observations: head:50}
system: ''
model: openai:small
servers: {next: {command: node}}
retries: 1
faults: []
command: [python, agent.py, --port, 8080]
env: {DEBUG: true}
`
const variant = readVariant(FILE, 'v.yaml')

test('a variant file is read as people write it, and written so that it reads the same', () => {
  expect(variant).toMatchObject({ command: ['python', 'agent.py', '--port', '8080'], env: { DEBUG: 'true' } })
  expect(readVariant(writeVariant(variant), 'v.yaml')).toEqual(variant)
  expect(readVariant('\uFEFFpolicy: compact\r\nsystem:\r\n', 'v.yaml')).toEqual({ policy: ['compact'] })
})

test.each([
  ['', 'is empty'],
  ['polcy: full', 'there is no setting "polcy"'],
  ['command: python agent.py', 'expected a list of words'],
  ['command: [a, 1.10]', 'put it in quotes'],
  ['variants: [full]', 'is an experiment'],
  ['version: 2', 'needs a newer Turnscope'],
])('%j is refused', (text, words) => expect(() => readVariant(text, 'v.yaml')).toThrow(words))

test("it is laid over a scenario key by key, and its policy for all tools replaces only the scenario's", () => {
  const base = Scenario.parse({
    system: 'Old.',
    model: { provider: 'openai', id: 'large', baseUrl: 'http://127.0.0.1:1/v1' },
    servers: { last: { command: 'old' } },
    overrides: {
      log: { effect: 'read-only', description: 'Old.', parameterDescriptions: { a: 'First' } },
      other: { observations: 'head:9' },
    },
  })
  const { overrides, servers, ...rest } = withVariant(base, variant)
  expect(rest).toMatchObject({
    system: '',
    observations: 'compact',
    allow: ['log', 'list'],
    model: { ...base.model, id: 'small' },
  })
  expect(servers).toEqual({ last: variant.servers.next })
  expect(overrides).toEqual({
    '*': { retries: 1 },
    log: {
      effect: 'read-only',
      retries: 1,
      description: 'New.',
      parameterDescriptions: { a: 'First', b: 'Second' },
      observations: 'window:500',
    },
    list: { observations: 'head:50' },
    other: { retries: 1 },
  })
  expect(withVariant(base, {})).toEqual(base)
})

test('another build keeps the names of the server that it replaces, unless that is in doubt', () => {
  const [old, next, kept] = ['old', 'next', 'kept'].map((command) => ({ command }))
  const base = Scenario.parse({ servers: { old, kept }, overrides: { 'old/wipe': { enabled: false } } })
  const changed = withVariant(base, { servers: { kept, next }, policy: ['next/read=compact'] })
  expect(changed.servers).toEqual({ kept, old: next })
  expect(changed.overrides).toEqual({ 'old/wipe': { enabled: false }, 'old/read': { observations: 'compact' } })
  expect(withVariant(base, { servers: { next } }).servers).toEqual({ next })
})

test.each([
  ['loop', 'command env'],
  ['command', 'servers retries faults'],
  ['proxy', 'servers retries faults command env'],
  ['mcp', 'system model retries faults command env'],
])('in the %s, the keys that cannot apply are %s', (place, keys) =>
  expect(unappliedKeys(variant, place).join(' ')).toBe(keys),
)
