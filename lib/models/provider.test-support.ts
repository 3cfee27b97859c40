import { onTestFinished } from 'vitest'
import { startMockProvider, type MockReply, type Respond } from '../../e2e/support/mock-provider'
import { textContent, type Content } from '../base/content'
import type { Context } from '../trace/context'
import { callId, type ReplyPart } from '../trace/reply'
import type { ContextItem } from '../trace/run'
import type { ModelChoice } from '../scenario/model'
import type { CountedTool } from '../scenario/tool'
import { DEFAULT_TERMS } from '../scenario/default-terms'
import type { ModelRequest } from './model'
import { providerModel } from './provider-model'
import { rawRequest } from './open-stream'

/** One choice for each provider package and wire. */
export const CHOICES = {
  responses: { provider: 'openai', id: 'gpt-5' },
  chat: { provider: 'openai-chat', id: 'gpt-4o' },
  compatible: { provider: 'compatible', id: 'local' },
  anthropic: { provider: 'anthropic', id: 'claude-haiku-4-5' },
  gemini: { provider: 'google', id: 'gemini-3-pro-preview' },
} satisfies Record<string, ModelChoice>

export const tool = (name: string, parameters: any = { type: 'object', properties: {} }): CountedTool => ({
  ...DEFAULT_TERMS,
  name,
  description: `About ${name}`,
  parameters,
  source: { kind: 'canned', name },
  tokens: 0,
})

export const user = (text: string): ContextItem => ({ kind: 'user', seq: 0, tokens: 0, content: textContent(text) })
export const reply = (seq: number, parts: ReplyPart[], signedFor = ''): ContextItem => ({
  kind: 'model',
  seq,
  tokens: 0,
  parts,
  signedFor,
})
export const call = (id: string, name = 'add', rawArgs = '{"a":1}'): ReplyPart => ({ type: 'call', id, name, rawArgs })
export const observation = (
  call: string,
  content: Content = textContent(`result ${call}`),
  isError = false,
): ContextItem => ({
  kind: 'observation',
  seq: 0,
  tokens: 0,
  call,
  name: '',
  content,
  isError,
})

/** A reply, then a result for each of its calls. */
export const observed = (seq: number, parts: ReplyPart[], signedFor?: string): ContextItem[] => [
  reply(seq, parts, signedFor),
  ...parts.flatMap((part, index) => (part.type === 'call' ? [observation(callId(seq, index))] : [])),
]

export const context = (items = [user('Hello')], tools = [tool('add')]): Context => ({
  system: { text: 'Be brief.', tokens: 0 },
  tools,
  items,
  closing: false,
})

export const bodyOf = async (choice: ModelChoice, given = context(), budget?: number): Promise<any> =>
  (await rawRequest({ ...choice, baseUrl: 'http://provider.invalid/v1' }, given, budget)).body

/** A model on a mock that is closed with the test. */
export async function mocked(base: ModelChoice, respond: Respond | MockReply, key: string | null = 'test-key') {
  const mock = await startMockProvider(typeof respond === 'function' ? respond : () => respond)
  onTestFinished(mock.close)
  const choice = { ...base, baseUrl: mock.url }
  const model = providerModel(choice, key ?? undefined)
  const ask = (given = context(), request: Partial<ModelRequest> = {}): Promise<any> =>
    model({ context: given, signal: new AbortController().signal, onDelta() {}, ...request })
  return { mock, choice, ask }
}

/** The calls, results and tools in a request body of any wire. */
export function readBody(body: any) {
  const objects: any[] = []
  JSON.stringify(body.messages ?? body.input ?? body.contents, (_, value) => {
    if (value && typeof value === 'object') objects.push(value)
    return value
  })
  const calls = objects.flatMap((o) => {
    if (o.type === 'function') return [{ id: o.id, name: o.function.name, args: JSON.parse(o.function.arguments) }]
    if (o.type === 'function_call') return [{ id: o.call_id, name: o.name, args: JSON.parse(o.arguments) }]
    return o.type === 'tool_use' ? [{ id: o.id, name: o.name, args: o.input }] : (o.functionCall ?? [])
  })
  const results = objects.flatMap((o) => {
    if (o.functionResponse) {
      const { id, response } = o.functionResponse
      return [{ id, content: response.content ?? response.error }]
    }
    const id = o.tool_call_id ?? (o.type === 'tool_result' ? o.tool_use_id : 'output' in o && o.call_id)
    return id ? [{ id, content: o.content ?? o.output }] : []
  })
  const tools: any[] = (body.tools?.[0]?.functionDeclarations ?? body.tools ?? []).map((sent: any) => {
    const { name, parameters, input_schema, parametersJsonSchema, strict } = sent.function ?? sent
    return { name, strict, schema: parameters ?? input_schema ?? parametersJsonSchema }
  })
  return { calls, results, tools }
}
