import { join } from 'node:path'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { expect, onTestFinished, test } from 'vitest'
import { Scenario } from '../scenario/scenario'
import { applyFlags } from './scenario-flags'

const blank = Scenario.parse({})

test.each([
  [{ model: 'gpt-4o' }, '--model takes PROVIDER:ID'],
  [{ model: '' }, '--model takes PROVIDER:ID'],
  [{ model: 'vertex:m', dataStore: ['policies'] }, 'expected a full name'],
  [{ hostedTool: ['web-search'] }, 'needs a real model'],
  [{ price: '3' }, '--price takes the input and the output price'],
  [{ price: '0,5,1,5' }, '--price takes the input and the output price'],
  [{ maxCost: '1.2.3' }, '(got "1.2.3"'],
  [{ catalog: ['missing.json'] }, 'Cannot read missing.json: there is no such file or folder.'],
])('%j is refused with its cause', (flags, cause) => expect(applyFlags(blank, flags)).rejects.toThrow(cause))

test('a number may have an exponent, as scripts print small ones', async () => {
  expect((await applyFlags(blank, { maxCost: '1e-05' })).scenario.caps.costUsd).toBe(0.000_01)
})

test('the same flags again, as with --continue, change nothing', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'turnscope-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const file = join(folder, 'tools.json')
  writeFileSync(file, '[{"name":"find","inputSchema":{"type":"object"}}]')
  const flags = { catalog: [file], fault: ['find:slow:2'], identityArg: ['user'], mcp: ['node a.js'], policy: ['full'] }
  const { scenario } = await applyFlags(blank, flags)
  expect((await applyFlags(scenario, flags)).scenario).toEqual(scenario)
})
