// Does the task in the first argument with a traced Mastra agent, serves Studio, and sends the trace's address.
import { join } from 'node:path'
import { Mastra } from '@mastra/core'
import { Agent } from '@mastra/core/agent'
import { MastraCompositeStore } from '@mastra/core/storage'
import { createTool } from '@mastra/core/tools'
import { createNodeServer } from '@mastra/deployer/server'
import { DuckDBStore } from '@mastra/duckdb'
import { LibSQLStore } from '@mastra/libsql'
import { MastraStorageExporter, Observability } from '@mastra/observability'
import { readPage } from '../task.js'

const { url, model, system, tool, message, answer, pages } = JSON.parse(process.argv[2])
const port = Number(process.argv[3])
process.env.MASTRA_STUDIO_PATH = join(import.meta.dirname, 'node_modules/mastra/dist/studio')
process.once('disconnect', () => process.exit())

const { name, description, parameters: inputSchema } = tool
const reader = new Agent({
  id: 'reader',
  name: 'Reader',
  instructions: system,
  model: { providerId: 'mock', modelId: model, url, apiKey: 'none' },
  tools: { [name]: createTool({ id: name, description, inputSchema, execute: (args) => readPage(url, args) }) },
})
const exporter = new MastraStorageExporter()
const mastra = new Mastra({
  agents: { reader },
  logger: false,
  storage: new MastraCompositeStore({
    id: 'both',
    default: new LibSQLStore({ id: 'store', url: 'file:mastra.db' }),
    domains: { observability: await new DuckDBStore().getStore('observability') },
  }),
  observability: new Observability({ configs: { default: { serviceName: 'bench', exporters: [exporter] } } }),
  server: { host: '127.0.0.1', port },
})

const { text, traceId } = await mastra.getAgent('reader').generate(message, { maxSteps: pages + 1 })
if (text !== answer) throw new Error(`The answer was ${JSON.stringify(text)}.`)
await exporter.flush()
await createNodeServer(mastra, { studio: true, tools: {} })
process.send({ trace: `http://127.0.0.1:${port}/traces?traceId=${traceId}` })
