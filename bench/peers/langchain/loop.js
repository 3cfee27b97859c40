// LangChain's agent with its SQLite saver, at their defaults. It is not asked to stream, which would cost it more.
import { SqliteSaver } from '@langchain/langgraph-checkpoint-sqlite'
import { ChatOpenAI } from '@langchain/openai'
import { createAgent, tool } from 'langchain'
import { printCpu, readPage } from '../task.js'

const checkpointer = SqliteSaver.fromConnString('langchain.db')

await printCpu(async ({ url, model, system, tool: { name, description, parameters }, message, pages }) => {
  const agent = createAgent({
    model: new ChatOpenAI({ model, apiKey: 'none', configuration: { baseURL: url } }),
    tools: [tool((args) => readPage(url, args), { name, description, schema: parameters })],
    systemPrompt: system,
    checkpointer,
  })
  const settings = { configurable: { thread_id: crypto.randomUUID() }, recursionLimit: pages * 2 + 10 }
  const { messages } = await agent.invoke({ messages: [{ role: 'user', content: message }] }, settings)
  return messages.at(-1).content
})
