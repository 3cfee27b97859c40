import type { Wire } from '../../trace/usage-of'
import { type Snippet, source } from './snippet'

const python = (imports: string, before: string, iteration: string) => source`
${imports}

def run(message, system, tools):
    """The loop: ask the model, run the calls that it asks for, show it the results, and ask again."""
    ${before}
    for _ in range(MAX_ITERATIONS):
        ${iteration}
    raise Failure("iteration_cap", f"Stopped after {MAX_ITERATIONS} iterations with no answer.")`

const typescript = (imports: string, before: string, iteration: string) => source`
${imports}

/** The loop: ask the model, run the calls that it asks for, show it the results, and ask again. */
async function run(message: string, system: string, tools: Tool[]): Promise<string> {
  ${before}
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    ${iteration}
  }
  throw new Failure("iteration_cap", \`Stopped after \${MAX_ITERATIONS} iterations with no answer.\`)
}`

const chat: Snippet = {
  python: python(
    'import openai',
    source`
    catalog = [
        {"type": "function", "function": {key: tool[key] for key in ("name", "description", "parameters")}}
        for tool in tools
    ]
    messages = [{"role": "system", "content": system}] if system else []
    messages.append({"role": "user", "content": message})`,
    source`
        response = client.chat.completions.create(**SETTINGS, messages=messages, tools=catalog or openai.omit)
        reply = response.choices[0].message
        if not reply.tool_calls:
            return reply.content or reply.refusal or ""
        messages.append(reply)
        for call in reply.tool_calls:
            text, _ = observe(tools, call.function.name, call.function.arguments)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": text})`,
  ),
  typescript: typescript(
    'import OpenAI from "openai"',
    source`
  const catalog = tools.map(({ name, description, parameters }) => ({
    type: "function" as const,
    function: { name, description, parameters },
  }))
  const messages: OpenAI.ChatCompletionMessageParam[] = system ? [{ role: "system", content: system }] : []
  messages.push({ role: "user", content: message })`,
    source`
    const response = await client.chat.completions.create({ ...SETTINGS, messages, tools: tools.length ? catalog : undefined })
    const reply = response.choices[0].message
    if (!reply.tool_calls?.length) return reply.content ?? reply.refusal ?? ""
    messages.push(reply)
    for (const call of reply.tool_calls.filter((each) => each.type !== "custom")) {
      const { text } = await observe(tools, call.function.name, call.function.arguments)
      messages.push({ role: "tool", tool_call_id: call.id, content: text })
    }`,
  ),
}

const responses: Snippet = {
  python: python(
    'import openai',
    source`
    catalog = [
        {"type": "function", "strict": False, **{key: tool[key] for key in ("name", "description", "parameters")}}
        for tool in tools
    ]
    items = [{"role": "user", "content": message}]`,
    source`
        reply = client.responses.create(**SETTINGS, instructions=system or None, input=items, tools=catalog)
        calls = [item for item in reply.output if item.type == "function_call"]
        if not calls:
            return reply.output_text
        items += reply.output
        for call in calls:
            text, _ = observe(tools, call.name, call.arguments)
            items.append({"type": "function_call_output", "call_id": call.call_id, "output": text})`,
  ),
  typescript: typescript(
    'import OpenAI from "openai"',
    source`
  const catalog = tools.map(({ name, description, parameters }) => ({
    type: "function" as const,
    strict: false,
    name,
    description,
    parameters,
  }))
  const input: OpenAI.Responses.ResponseInput = [{ role: "user", content: message }]`,
    source`
    const reply = await client.responses.create({ ...SETTINGS, instructions: system || null, input, tools: catalog })
    const calls = reply.output.filter((item) => item.type === "function_call")
    if (calls.length === 0) return reply.output_text
    input.push(...(reply.output as OpenAI.Responses.ResponseInput))
    for (const call of calls) {
      const { text } = await observe(tools, call.name, call.arguments)
      input.push({ type: "function_call_output", call_id: call.call_id, output: text })
    }`,
  ),
}

const anthropic: Snippet = {
  python: python(
    'import anthropic',
    source`
    catalog = [
        {"name": tool["name"], "description": tool["description"], "input_schema": tool["parameters"]}
        for tool in tools
    ]
    messages = [{"role": "user", "content": message}]`,
    source`
        reply = client.messages.create(**SETTINGS, system=system or anthropic.omit, messages=messages, tools=catalog)
        calls = [block for block in reply.content if block.type == "tool_use"]
        if not calls:
            return "".join(block.text for block in reply.content if block.type == "text")
        results = []
        for call in calls:
            text, is_error = observe(tools, call.name, call.input)
            results.append({"type": "tool_result", "tool_use_id": call.id, "content": text, "is_error": is_error})
        messages += [{"role": "assistant", "content": reply.content}, {"role": "user", "content": results}]`,
  ),
  typescript: typescript(
    'import Anthropic from "@anthropic-ai/sdk"',
    source`
  const catalog = tools.map(({ name, description, parameters }) => ({ name, description, input_schema: parameters }))
  const messages: Anthropic.MessageParam[] = [{ role: "user", content: message }]`,
    source`
    const reply = await client.messages.create({ ...SETTINGS, system: system || undefined, messages, tools: catalog })
    const calls = reply.content.filter((block) => block.type === "tool_use")
    if (calls.length === 0) return reply.content.map((block) => (block.type === "text" ? block.text : "")).join("")
    const results: Anthropic.ToolResultBlockParam[] = []
    for (const call of calls) {
      const { text, isError } = await observe(tools, call.name, call.input)
      results.push({ type: "tool_result", tool_use_id: call.id, content: text, is_error: isError })
    }
    messages.push({ role: "assistant", content: reply.content }, { role: "user", content: results })`,
  ),
}

const gemini: Snippet = {
  python: python(
    'from google import genai',
    source`
    catalog = [
        {"name": tool["name"], "description": tool["description"], "parameters_json_schema": tool["parameters"]}
        for tool in tools
    ]
    config = {
        **SETTINGS["config"],
        "system_instruction": system or None,
        "tools": [{"function_declarations": catalog}] if catalog else None,
    }
    contents = [{"role": "user", "parts": [{"text": message}]}]`,
    source`
        reply = client.models.generate_content(model=SETTINGS["model"], contents=contents, config=config)
        if not reply.function_calls:
            return reply.text or ""
        parts = []
        for call in reply.function_calls:
            text, is_error = observe(tools, call.name, call.args or {})
            response = {"error" if is_error else "output": text}
            parts.append({"function_response": {"id": call.id, "name": call.name, "response": response}})
        contents += [reply.candidates[0].content, {"role": "user", "parts": parts}]`,
  ),
  typescript: typescript(
    'import { type Content, GoogleGenAI, type Part } from "@google/genai"',
    source`
  const catalog = tools.map(({ name, description, parameters }) => ({ name, description, parametersJsonSchema: parameters }))
  const config = {
    ...SETTINGS.config,
    systemInstruction: system || undefined,
    tools: tools.length ? [{ functionDeclarations: catalog }] : undefined,
  }
  const contents: Content[] = [{ role: "user", parts: [{ text: message }] }]`,
    source`
    const reply = await client.models.generateContent({ model: SETTINGS.model, contents, config })
    if (!reply.functionCalls?.length) return reply.text ?? ""
    const parts: Part[] = []
    for (const { id, name = "", args } of reply.functionCalls) {
      const { text, isError } = await observe(tools, name, args)
      parts.push({ functionResponse: { id, name, response: isError ? { error: text } : { output: text } } })
    }
    contents.push(reply.candidates?.[0].content ?? {}, { role: "user", parts })`,
  ),
}

/** Each reply goes back whole, so that signed reasoning stays valid. Chat Completions is what most servers speak. */
export const LOOPS: Record<Wire, Snippet> = { scripted: chat, chat, responses, anthropic, gemini }
