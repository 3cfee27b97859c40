import { InputError } from '../../base/input-error'
import { asList, isJsonObject, type Json, type JsonObject, objectsOf, written } from '../../base/content'
import { countParts, countTokens, countTool } from '../count-tokens'
import type { Named } from './family'
import type { Prompt, SizedItem } from './prompt'

/** Follows a path, in which Gemini accepts each key in camel case or snake case. */
function at(value: Json | undefined, ...path: string[]): Json | undefined {
  for (const key of path)
    value = isJsonObject(value) ? (value[key] ?? value[key.replace(/[A-Z]/g, '_$&').toLowerCase()]) : undefined
  return value ?? undefined
}

const MEDIA_TOKENS = countParts([{ type: 'image', mediaType: '', base64: '' }])

function contentTokens(content: Json | undefined): number {
  return asList(content).reduce<number>((sum, part) => {
    const text = isJsonObject(part) ? (part.text ?? part.thinking ?? part.refusal) : part
    const isMedia =
      /image|document|file|audio/.test(written(at(part, 'type'))) || at(part, 'inlineData') || at(part, 'fileData')
    return sum + (isMedia ? MEDIA_TOKENS : countTokens(written(text)))
  }, 0)
}

/** The four formats name their parts differently but never alike, so one reader serves them all. */
function itemsOf(message: JsonObject): SizedItem[] {
  const observation = (tokens: number) => ({ kind: 'observation', tokens })
  if (message.role === 'tool' || message.role === 'function') return [observation(contentTokens(message.content))]
  if (message.type === 'function_call_output') return [observation(contentTokens(message.output))]

  const items: SizedItem[] = []
  const parts: { type: string }[] = []
  let tokens = 0
  const content = message.type === 'function_call' ? message : (message.content ?? message.parts)
  for (const part of [...asList(content), ...asList(message.tool_calls)]) {
    const type = at(part, 'type')
    const call =
      type === 'tool_use' || type === 'function_call' ? part : (at(part, 'function') ?? at(part, 'functionCall'))
    const response = at(part, 'functionResponse', 'response')
    if (type === 'tool_result') items.push(observation(contentTokens(at(part, 'content'))))
    else if (response !== undefined) items.push(observation(countTokens(written(response))))
    else if (isJsonObject(call)) {
      tokens += countTokens(written(call.name)) + countTokens(written(call.input ?? call.arguments ?? call.args))
      parts.push({ type: 'call' })
    } else {
      tokens += contentTokens(part)
      parts.push({ type: 'text' })
    }
  }
  return parts.length > 0 ? [...items, { kind: 'message', tokens, parts }] : items
}

function providerOf(request: JsonObject): Named['provider'] {
  if (request.contents != null) return 'google'
  if (request.input != null) return 'openai'
  if (!Array.isArray(request.messages))
    throw new InputError('the request has no "messages", "input" or "contents". Give the body sent to the provider.')
  const isAnthropic = request.system != null || objectsOf(request.tools).some((tool) => tool.input_schema)
  return isAnthropic ? 'anthropic' : 'compatible'
}

/** Reads a request body of OpenAI Chat or Responses, Anthropic or Gemini. Server only. */
export function readRequest(id: string, request: JsonObject): { model: Named; prompt: Prompt } {
  const model = { provider: providerOf(request), id }
  const messages = asList(request.messages ?? request.input ?? request.contents).map((message) =>
    isJsonObject(message) ? message : { content: message },
  )
  const instructions = request.system ?? request.instructions ?? at(request, 'systemInstruction')
  const [first] = messages
  const leads = instructions == null && (first?.role === 'system' || first?.role === 'developer')
  const system = leads ? messages.shift()?.content : (at(instructions, 'parts') ?? instructions)

  const tools = objectsOf(request.tools ?? request.functions).flatMap((tool) =>
    objectsOf(at(tool, 'functionDeclarations') ?? tool.function ?? tool),
  )
  const choice = written(
    at(request, 'toolConfig', 'functionCallingConfig', 'mode') ??
      at(request.tool_choice, 'type') ??
      request.tool_choice,
  )
  const format =
    at(request.response_format, 'json_schema', 'schema') ??
    at(request.text ?? request.output_config, 'format', 'schema') ??
    at(request, 'generationConfig', 'responseJsonSchema') ??
    at(request, 'generationConfig', 'responseSchema')

  const prompt = {
    system: { tokens: contentTokens(system) },
    tools: tools.map((tool) => {
      const [parameters = {}] = objectsOf(tool.parameters ?? tool.input_schema ?? at(tool, 'parametersJsonSchema'))
      return countTool({ name: written(tool.name), description: written(tool.description), parameters })
    }),
    items: messages.flatMap(itemsOf),
    forced: tools.length > 0 && /^(any|tool|required|function)$/i.test(choice),
    thinking: at(request.thinking, 'type') === 'enabled',
    format: countTokens(written(format)),
  }
  return { model, prompt }
}
