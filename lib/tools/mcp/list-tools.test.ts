import { Client } from '@modelcontextprotocol/client'
import { expect, test, vi } from 'vitest'
import { listTools } from './list-tools'
import { createServerLog } from './server-log'

test('a tool that is nested too deeply is left out, one with no schema is kept, and both are noted', async () => {
  const deep = JSON.parse('{"not":'.repeat(20_000) + '{}' + '}'.repeat(20_000))
  const tools = [{ name: 'deep', inputSchema: deep }, { name: 'plain' }]
  const client = new Client({ name: 'test', version: '1' })
  vi.spyOn(client, 'getServerCapabilities').mockReturnValue({ tools: {} })
  vi.spyOn(client, 'request').mockImplementation(async (_, Page) => Page.parse({ tools }))
  const log = createServerLog(() => [])
  expect(await listTools(client, log, {})).toMatchObject([{ name: 'plain', inputSchema: { type: 'object' } }])
  expect(log.entries().map(({ text }) => text)).toEqual([
    expect.stringContaining('100 levels deep'),
    'plain has no inputSchema object, and is offered with no arguments.',
  ])
})
