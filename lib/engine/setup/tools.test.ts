import { expect, test } from 'vitest'
import { countTool } from '../../cost/count-tokens'
import { testTool } from '../../loop/harness.test-support'
import { sentTool } from './tools'

const parameters = { type: 'object', properties: { 'the path': { type: 'string' } } }
const tool = countTool(testTool('files.read', undefined, { description: 'Reads.', parameters }).contract)
const declared = { name: 'files_read_2', description: 'Reads.' }
const renamed = { properties: { the_path: { type: 'string' } } }

test.each([
  ['scripted', { function: { ...declared, parameters } }],
  ['compatible', { function: { ...declared, parameters } }],
  ['openai', { type: 'function', ...declared, parameters }],
  ['anthropic', { ...declared, input_schema: renamed }],
  ['google', { ...declared, parametersJsonSchema: renamed }],
])('shows a tool as %s is sent it, under the name that its neighbours leave free', async (provider, entry) => {
  const sent = await sentTool({ model: { provider, id: 'some' }, tool, allowlist: ['files_read', 'files.read'] })
  expect(sent).toMatchObject({ name: 'files_read_2', entry, standIn: provider === 'scripted' })
})
