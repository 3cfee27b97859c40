// The AI SDK's own loop. It records nothing, and is not asked to stream, which would cost it more.
import { createOpenAI } from '@ai-sdk/openai'
import { generateText, jsonSchema, isStepCount, tool } from 'ai'
import { printCpu, readPage } from '../task.js'

await printCpu(async ({ url, model, system, tool: { name, description, parameters }, message, pages }) => {
  const { text } = await generateText({
    model: createOpenAI({ apiKey: 'none', baseURL: url }).chat(model),
    tools: {
      [name]: tool({ description, inputSchema: jsonSchema(parameters), execute: (args) => readPage(url, args) }),
    },
    system,
    prompt: message,
    stopWhen: isStepCount(pages + 1),
  })
  return text
})
