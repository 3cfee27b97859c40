// A tiny MCP server with no dependencies. `--next` is a careless release of it, which renames a tool and its argument.
import { createInterface } from 'node:readline'

const isNext = process.argv.includes('--next')
const takes = (name, description) => ({
  type: 'object',
  properties: { [name]: { type: 'string', description } },
  required: [name],
})

const tools = [
  {
    name: isNext ? 'fetch_note' : 'get_note',
    description: 'Returns the whole text of one note. Use it to read or open a note whose id is known.',
    inputSchema: takes(isNext ? 'note_id' : 'id', 'The id of the note, such as n-12.'),
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
  {
    name: 'search_notes',
    description: `Finds notes that mention some words${isNext ? ', newest first' : ''}. Use it to search when no id is known.`,
    inputSchema: takes('query', 'The words to look for, such as "tax return".'),
    annotations: { readOnlyHint: true, openWorldHint: false },
  },
]

function resultOf(method) {
  const serverInfo = { name: 'notes', version: isNext ? '2.0.0' : '1.0.0' }
  if (method === 'initialize') return { protocolVersion: '2025-11-25', capabilities: { tools: {} }, serverInfo }
  if (method === 'tools/call') return { content: [{ type: 'text', text: 'Sample data: n-12 says "Buy oat milk".' }] }
  return method === 'tools/list' ? { tools } : undefined
}

for await (const line of createInterface(process.stdin)) {
  const { id, method } = JSON.parse(line)
  const result = resultOf(method)
  const reply = result ? { result } : { error: { code: -32601, message: 'Method not found' } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...reply }))
}
