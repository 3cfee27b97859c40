export type MockWire = 'chat' | 'responses' | 'anthropic' | 'gemini'

/** A message, call or result, whichever wire carried it. */
export interface MockItem {
  kind: 'user' | 'model' | 'call' | 'result'
  /** A call's is its tool's name. */
  text: string
}

export interface MockContext {
  system: string
  tools: string[]
  items: MockItem[]
}

export function wireOf(path: string): MockWire {
  if (path.includes('/responses')) return 'responses'
  if (path.includes('/messages')) return 'anthropic'
  return /generateContent/i.test(path) ? 'gemini' : 'chat'
}

const list = (value: any): any[] => (Array.isArray(value) ? value : value ? [value] : [])
const textOf = (content: any) =>
  list(content)
    .map((part) => part.text ?? (typeof part === 'string' ? part : ''))
    .join('')
const isSystem = ({ role }: any) => role === 'system' || role === 'developer'

function itemsOf(message: any): MockItem[] {
  if (typeof message === 'string') return [{ kind: 'user', text: message }]
  if (message.role === 'tool' || 'output' in message) {
    return [{ kind: 'result', text: textOf(message.content ?? message.output) }]
  }
  if (message.call_id) return [{ kind: 'call', text: message.name }]
  const kind = message.role === 'assistant' || message.role === 'model' ? 'model' : 'user'
  return [...list(message.content ?? message.parts), ...list(message.tool_calls)].flatMap((part): MockItem[] => {
    const call = part.function ?? part.functionCall ?? (part.type === 'tool_use' && part)
    if (call) return [{ kind: 'call', text: call.name }]
    if (part.functionResponse) return [{ kind: 'result', text: JSON.stringify(part.functionResponse.response) }]
    if (part.type === 'tool_result') return [{ kind: 'result', text: textOf(part.content) }]
    return textOf(part) && !part.thought ? [{ kind, text: textOf(part) }] : []
  })
}

const toolNames = (tools: any): string[] =>
  list(tools).flatMap((tool) => {
    const group = tool.functionDeclarations ?? tool.tools
    return group ? toolNames(group) : ((tool.function ?? tool).name ?? [])
  })

/** What a request shows the model. `earlier` is the conversation that its `previous_response_id` names. */
export function readContext(body: any, earlier: MockItem[] = []): MockContext {
  const messages = list(body?.messages ?? body?.input ?? body?.contents)
  const system = [body?.system ?? body?.instructions ?? body?.systemInstruction?.parts]
  return {
    system: [...system, ...messages.filter(isSystem).map(({ content }) => content)].map(textOf).join(''),
    tools: toolNames([...list(body?.tools), ...messages.flatMap(({ tools }) => list(tools))]),
    items: [...earlier, ...messages.filter((message) => !isSystem(message)).flatMap(itemsOf)],
  }
}
