import { expect, test } from 'vitest'
import { allowlistOf } from '../guards/allowlist'
import { checkNames } from '../loop/begin-run'
import { testTool } from '../loop/harness.test-support'
import { Scenario } from '../scenario/scenario'
import { catalogOf, checkOverrides } from './catalog'
import { mapNames, removeTools, withoutStrayNames } from './tool-names'

const contract = (name, server) =>
  testTool(name, undefined, { source: { kind: server ? 'mcp' : 'canned', name, server } }).contract
const CONTRACTS = [
  contract('note'),
  contract('helper'),
  contract('read', 'a'),
  contract('wipe', 'a'),
  contract('read', 'b'),
]

const scenario = Scenario.parse({
  servers: { a: { command: 'a' }, b: { command: 'b' } },
  tools: [
    { name: 'note', answer: { kind: 'hand' } },
    { name: 'helper', answer: { kind: 'agent', system: '', tools: ['jot', 'a/*'] } },
  ],
  overrides: {
    '*': { retries: 1 },
    note: { name: 'jot' },
    'a/*': { untrusted: true },
    'a/gone': {},
    read: { effect: 'read-only' },
  },
  faults: [
    { tool: 'jot', kind: 'hang' },
    { tool: 'b_read', kind: 'throw' },
  ],
  policy: [{ deny: ['wipe'] }, { when: { role: 'guest' }, only: ['a_read'] }],
})
const catalog = catalogOf(CONTRACTS, scenario)

test('removing a server removes what names its tools, and leaves a scenario that runs', () => {
  const rest = removeTools(scenario, catalog, ({ server }) => server === 'a')
  const left = catalogOf(
    CONTRACTS.filter(({ source }) => source.server !== 'a'),
    rest,
  )
  expect(Object.keys(rest.servers)).toEqual(['b'])
  expect(Object.keys(rest.overrides)).toEqual(['*', 'note', 'read'])
  expect(rest.faults.map(({ tool }) => tool)).toEqual(['jot', 'b/read'])
  expect(rest.policy).toEqual([{ when: { role: 'guest' }, only: [] }])
  expect(allowlistOf(left, rest)).toEqual([])
  expect(() => [checkNames(rest, left), checkOverrides(rest, left)]).not.toThrow()
})

test('removing a tool finds it under its new name too', () => {
  const rest = removeTools(scenario, catalog, ({ name }) => name === 'note')
  expect(rest.tools).toMatchObject([{ name: 'helper', answer: { tools: ['a/*'] } }])
  expect(JSON.stringify(rest)).not.toMatch(/jot|note/)
})

test('the rules about a server that is not connected outlast the removal of something else', () => {
  const rest = removeTools(scenario, catalog.slice(0, 2), ({ name }) => name === 'helper')
  expect([rest.policy, rest.overrides]).toEqual([scenario.policy, scenario.overrides])
})

test('names can be changed everywhere, and stray ones dropped', () => {
  const mistyped = mapNames(scenario, (name) => (name === 'wipe' || name === 'read' ? `${name}s` : name))
  expect(() => checkNames(mistyped, catalog)).toThrow('"wipes"')
  expect(() => checkOverrides(mistyped, catalog)).toThrow(
    'names "reads", which is not a tool here. The tools are note, helper, read, wipe.',
  )
  const mended = withoutStrayNames(mistyped, catalog)
  expect([mended.policy.length, Object.keys(mended.overrides)]).toEqual([1, ['*', 'note', 'a/*']])
})
