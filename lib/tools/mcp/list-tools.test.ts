import { expect, test } from 'vitest'
import { listTools } from './list-tools'

test('a tool that is nested too deeply is left out with a note, and the others are kept', async () => {
  const deep = JSON.parse('{"not":'.repeat(20_000) + '{}' + '}'.repeat(20_000))
  const client = {
    getServerCapabilities: () => ({ tools: {} }),
    request: async (_, Page) => Page.parse({ tools: [{ name: 'deep', inputSchema: deep }, { name: 'plain' }] }),
  }
  const notes = []
  expect(await listTools(client, { add: (_, note) => notes.push(note) }, {})).toMatchObject([{ name: 'plain' }])
  expect(notes).toEqual([expect.stringContaining('100 levels deep')])
})
