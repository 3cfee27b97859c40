import { Client } from '@modelcontextprotocol/client'
import { expect, test, vi } from 'vitest'
import { listTools } from './list-tools'

test('a tool that is nested too deeply is left out with a note, and the others are kept', async () => {
  const deep = JSON.parse('{"not":'.repeat(20_000) + '{}' + '}'.repeat(20_000))
  const tools = [{ name: 'deep', inputSchema: deep }, { name: 'plain' }]
  const client = new Client({ name: 'test', version: '1' })
  vi.spyOn(client, 'getServerCapabilities').mockReturnValue({ tools: {} })
  vi.spyOn(client, 'request').mockImplementation(async (_, Page) => Page.parse({ tools }))
  const notes = []
  expect(await listTools(client, { add: (_, note) => notes.push(note) }, {})).toMatchObject([{ name: 'plain' }])
  expect(notes).toEqual([expect.stringContaining('100 levels deep')])
})
