// A server of the July 2026 protocol, started with `node --input-type=module -e`.
import { inputRequired, McpServer } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'

const said = (text) => ({ content: [{ type: 'text', text }] })
let cancels = 0

serveStdio(() => {
  const capabilities = { logging: {}, resources: { subscribe: true } }
  const mcp = new McpServer({ name: 'modern', version: '1' }, { capabilities })
  mcp.registerTool('greet', {}, ({ mcpReq }) => {
    const name = mcpReq.inputResponses?.who?.content?.name
    if (name) return said(`${mcpReq.requestState()} ${name}`)
    const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } }
    const who = inputRequired.elicit({ message: 'Who?', requestedSchema })
    return inputRequired({ inputRequests: { who }, requestState: 'Hello' })
  })
  mcp.registerTool('wait', {}, async ({ mcpReq }) => {
    const params = { progressToken: mcpReq._meta.progressToken, progress: 1 }
    mcpReq.signal.addEventListener('abort', () => cancels++)
    await mcpReq.notify({ method: 'notifications/progress', params })
    return new Promise(() => {})
  })
  mcp.registerTool('cancels', {}, () => said(String(cancels)))
  mcp.registerTool('change', {}, async ({ mcpReq }) => {
    mcp.registerTool('added', {}, () => said('new'))
    await mcpReq.log('warning', 'changed')
    await mcp.server.sendResourceUpdated({ uri: 'note://a' })
    return said('done')
  })
  mcp.registerTool('crash', {}, () => process.exit(3))
  mcp.registerResource('note', 'note://a', {}, ({ href }) => ({ contents: [{ uri: href, text: 'a note' }] }))
  return mcp
})
