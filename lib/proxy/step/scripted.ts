import { textOf } from '../../base/content'
import { countParts, countTokens, countTool } from '../../cost/count-tokens'
import { sumOf } from '../../base/sum'
import { readsAsError } from '../../import/build/results'
import type { Message } from '../../import/conversation'
import { scriptedModel } from '../../models/scripted/scripted-model'
import type { Script } from '../../scenario/script'
import { DEFAULT_TERMS } from '../../scenario/default-terms'
import type { ContextItem } from '../../trace/run'
import { isCompaction } from '../model-request'
import { errorReply } from '../respond'
import type { Layer, Send } from '../send'
import type { Environment } from '../vendors'
import { catalogOf, systemOf, withModel } from '../wires/setup'
import { finalError, writeAnswer } from '../wires/write-reply'
import { messagesOf } from './read-exchange'

function itemOf(message: Message, seq: number): ContextItem[] {
  if (message.role === 'system') return []
  if (message.role === 'model')
    return [{ kind: 'model', seq, tokens: countParts(message.parts), parts: message.parts, signedFor: '' }]
  const { content = [] } = message
  const item = { seq, tokens: countParts(content), content }
  if (message.role !== 'tool') return [{ ...item, kind: 'user' }]
  const isError = message.failed ?? readsAsError(textOf(content))
  return [{ ...item, kind: 'observation', call: message.id, name: message.name, isError }]
}

/** Names the scripted model whichever was asked for, so that no run is billed as a real model's. */
export const asScripted: Layer = (next) => (request) => next(withModel(request, 'scripted'))

/** The scripted model in a provider's place. */
export function scriptedSend(script: Script): Send {
  const model = scriptedModel(script, countParts)
  return async (request) => {
    const { wire, signal } = request
    const body = request.json() ?? {}
    if (body.previous_response_id || isCompaction(request))
      return finalError(wire, 'The scripted model keeps no history. Send the whole conversation each time.')
    const text = systemOf(wire, body)
    const system = { text, tokens: countTokens(text) }
    const tools = catalogOf(body).map((tool) =>
      countTool({ ...tool, ...DEFAULT_TERMS, source: { kind: 'trace' as const, name: tool.name } }),
    )
    const items = messagesOf(request).flatMap(itemOf)
    const result = await model({ context: { system, tools, items, closing: false }, signal, onDelta: () => {} })
    if ('error' in result) return finalError(wire, result.error.message)
    const calls = result.parts.flatMap((part) =>
      part.type === 'call' ? { name: part.name, rawArgs: part.rawArgs } : [],
    )
    const usage = {
      input: sumOf([system, ...tools, ...items], ({ tokens }) => tokens),
      output: countParts(result.parts),
    }
    return writeAnswer(request, { text: textOf(result.parts), calls, usage })
  }
}

/** What a launch needs for the scripted model to answer in every provider's place. */
export function withScriptedModel(script: Script, env: Environment) {
  // An SDK does not start without a key.
  const keys = ['OPENAI_API_KEY', 'ANTHROPIC_API_KEY', 'GEMINI_API_KEY'].map(
    (key) => [key, env[key] || 'none'] as const,
  )
  return {
    layer: asScripted,
    send: scriptedSend(script),
    sendOther: async () => errorReply(404, 'the scripted model answers only model calls.'),
    env: { ...env, ...Object.fromEntries(keys) },
  }
}
