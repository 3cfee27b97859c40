// A small agent on each vendor's official Node SDK. As a program:
//   node sdk-agent.js chat|responses|chained|anthropic|gemini [stream]
// PROMPT, SYSTEM, TOOL_DESCRIPTION and WEATHER in the environment change what it sends.

const parameters = { type: 'object', properties: { city: { type: 'string' } }, required: ['city'] }

async function chat({ env, stream, system, prompt, tool, weather }) {
  const { default: OpenAI } = await import('openai')
  const { completions } = new OpenAI({ baseURL: env.OPENAI_BASE_URL, apiKey: env.OPENAI_API_KEY }).chat
  const messages = [
    { role: 'system', content: system },
    { role: 'user', content: prompt },
  ]
  for (;;) {
    const request = { model: 'gpt-4o', messages, tools: [{ type: 'function', function: { ...tool, parameters } }] }
    const { choices } = await (stream
      ? completions.stream({ ...request, stream_options: { include_usage: true } }).finalChatCompletion()
      : completions.create(request))
    const { message } = choices[0]
    if (!message.tool_calls?.length) return message.content
    messages.push(message)
    for (const { id, function: call } of message.tool_calls) {
      messages.push({ role: 'tool', tool_call_id: id, content: weather(JSON.parse(call.arguments)) })
    }
  }
}

async function responses({ env, stream, system, prompt, tool, weather }, chained = false) {
  const { default: OpenAI } = await import('openai')
  const client = new OpenAI({ baseURL: env.OPENAI_BASE_URL, apiKey: env.OPENAI_API_KEY })
  const tools = [{ type: 'function', ...tool, parameters }]
  const request = { model: 'gpt-5', instructions: system, tools, input: [{ role: 'user', content: prompt }] }
  for (;;) {
    const reply = await (stream ? client.responses.stream(request).finalResponse() : client.responses.create(request))
    const calls = reply.output.filter(({ type }) => type === 'function_call')
    if (!calls.length) return reply.output_text
    const results = calls.map(({ call_id, arguments: args }) => ({
      type: 'function_call_output',
      call_id,
      output: weather(JSON.parse(args)),
    }))
    if (chained) request.previous_response_id = reply.id
    request.input = chained ? results : [...request.input, ...reply.output, ...results]
  }
}

async function anthropic({ env, stream, system, prompt, tool, weather }) {
  const { default: Anthropic } = await import('@anthropic-ai/sdk')
  const client = new Anthropic({ baseURL: env.ANTHROPIC_BASE_URL, apiKey: env.ANTHROPIC_API_KEY })
  const messages = [{ role: 'user', content: prompt }]
  const tools = [{ ...tool, input_schema: parameters }]
  for (;;) {
    const request = { model: 'claude-haiku-4-5', max_tokens: 1024, system, messages, tools }
    const { content } = await (stream
      ? client.messages.stream(request).finalMessage()
      : client.messages.create(request))
    const calls = content.filter(({ type }) => type === 'tool_use')
    if (!calls.length) return content.at(-1).text
    const results = calls.map(({ id, input }) => ({ type: 'tool_result', tool_use_id: id, content: weather(input) }))
    messages.push({ role: 'assistant', content }, { role: 'user', content: results })
  }
}

async function gemini({ env, stream, system, prompt, tool, weather }) {
  const { GoogleGenAI } = await import('@google/genai')
  const { models } = new GoogleGenAI({
    apiKey: env.GEMINI_API_KEY,
    httpOptions: { baseUrl: env.GOOGLE_GEMINI_BASE_URL },
  })
  const contents = [{ role: 'user', parts: [{ text: prompt }] }]
  const tools = [{ functionDeclarations: [{ ...tool, parametersJsonSchema: parameters }] }]
  for (;;) {
    const request = { model: 'gemini-2.5-flash', contents, config: { systemInstruction: system, tools } }
    const chunks = stream ? await models.generateContentStream(request) : [await models.generateContent(request)]
    const parts = []
    for await (const { candidates } of chunks) parts.push(...(candidates[0].content?.parts ?? []))
    const calls = parts.flatMap(({ functionCall }) => functionCall ?? [])
    if (!calls.length) return parts.map(({ text, thought }) => (thought ? '' : text)).join('')
    const results = calls.map(({ name, args }) => ({ functionResponse: { name, response: { output: weather(args) } } }))
    contents.push({ role: 'model', parts }, { role: 'user', parts: results })
  }
}

const AGENTS = { chat, responses, chained: (setup) => responses(setup, true), anthropic, gemini }

export const SDK_AGENTS = Object.keys(AGENTS)

/** Runs one conversation, whose only tool is `get_weather`, and gives its answer. */
export const runSdkAgent = (name, env, stream = false) =>
  AGENTS[name]({
    env,
    stream,
    system: env.SYSTEM ?? 'You report the weather.',
    prompt: env.PROMPT ?? 'What is the weather in Oslo?',
    tool: { name: 'get_weather', description: env.TOOL_DESCRIPTION ?? "Gives a city's weather." },
    weather: ({ city }) => env.WEATHER ?? `Snow in ${city}.`,
  })

if (process.argv[1] === import.meta.filename) {
  console.log(await runSdkAgent(process.argv[2], process.env, process.argv[3] === 'stream'))
}
