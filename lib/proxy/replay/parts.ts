import stringify from 'safe-stable-stringify'
import type { Json } from '../../base/content'
import { memoize } from '../../base/memoize'
import { type Sent, type SentMessage, toolNameOf } from './sent'

/** One thing in a request that is compared by itself. */
export interface Part {
  kind: 'model' | 'settings' | 'prompt' | 'catalog' | 'observation' | 'history'
  /** In words, such as "the tool get_weather". */
  place: string
  text: string
}

const printed = memoize((value: Json & object) => stringify(value, null, 2))

function messagePart({ role, tool, text }: SentMessage): Part {
  const of = tool ?? 'a tool'
  if (role === 'result' || role === 'error') return { kind: 'observation', place: `the ${role} of ${of}`, text }
  if (role === 'call') return { kind: 'history', place: `the model's call of ${of}`, text }
  if (role === 'model') return { kind: 'history', place: "the model's earlier reply", text }
  return { kind: 'prompt', place: `the ${role} message`, text }
}

/** A request's parts in the order that they are compared, each under the key by which it is found in another request. */
export function partsOf({ model, settings, system, tools, continues = '', messages }: Sent): Map<string, Part> {
  const parts = new Map<string, Part>()
  parts.set('model', { kind: 'model', place: 'the model', text: model })
  parts.set('system', { kind: 'prompt', place: 'the system prompt', text: system })
  for (const tool of tools) {
    let key = `tool ${toolNameOf(tool)}`
    // Two namespaces may each have a tool of one name.
    while (parts.has(key)) key += ' '
    parts.set(key, { kind: 'catalog', place: `the tool ${toolNameOf(tool)}`, text: printed(tool) })
  }
  parts.set('settings', { kind: 'settings', place: 'the settings', text: printed(settings) })
  parts.set('continues', { kind: 'history', place: 'the reply that it continues', text: continues })
  for (const [index, message] of messages.entries()) parts.set(`message ${index}`, messagePart(message))
  return parts
}
