import stringify from 'safe-stable-stringify'
import { type Content, type JsonObject, objectsOf } from '../../base/content'
import type { Message, Reply, Result } from '../../import/conversation'
import { digestOf } from '../../import/identity'
import { fieldOf, type MaybeJson, objectOf, parsed, stringOf } from '../../import/json'
import { declaredTools, requestOf } from '../../import/live/request-of'
import type { ModelRequest } from '../send'
import { modelOf } from '../wires/setup'
import { without } from '../wires/wire-format'

export interface SentMessage {
  role: 'system' | 'user' | 'model' | 'call' | 'result' | 'error'
  /** Of a call, or of the call that a result or an error answers. */
  tool?: string
  text: string
}

/**
 * What a request shows the model, which is what a replay compares. It leaves out what a client may change freely:
 * the ids of calls, cache marks, signatures, metadata, and the order of tools, of JSON keys and of parallel results.
 */
export interface Sent {
  model: string
  settings: JsonObject
  system: string
  tools: JsonObject[]
  /** The reply or conversation whose history the provider holds. */
  continues?: string
  messages: SentMessage[]
}

/** The fields that steer a reply, in any of the four formats. */
const SETTING =
  /^(temperature|top_[pk]|seed|n|stop(_sequences)?|max_\w*tokens|\w+_penalty|tool_?(choice|config)|parallel_tool_calls|response_format|text|prompt|verbosity|reasoning(_effort)?|thinking|output_(config|format)|generation_?config)$/i

/** Written in letters from g on, so that no kind of varying text takes it for an id or a number. */
const fingerprint = (label: string, bytes: string) =>
  `[${label} ${digestOf(bytes).replace(/./g, (digit) => (parseInt(digit, 16) + 16).toString(32))}]`

const textIn = (content: Content = []): string =>
  content
    .map((part) => {
      if (part.type === 'text') return part.text
      if (part.type === 'image') return fingerprint('image', part.base64)
      return fingerprint(part.label, stringify(without(objectOf(part.value), 'cache_control')))
    })
    .join('\n')

function replyMessages({ parts }: Reply): SentMessage[] {
  const text = parts.map((part) => (part.type === 'text' ? part.text : '')).join('')
  const calls = parts.flatMap((part): SentMessage[] =>
    part.type === 'call'
      ? [{ role: 'call', tool: part.name, text: stringify(parsed(part.rawArgs)) ?? part.rawArgs }]
      : [],
  )
  return text.trim() ? [{ role: 'model', text: text.trim() }, ...calls] : calls
}

function messagesOf(given: Message[]): SentMessage[] {
  const messages: SentMessage[] = []
  const calls = new Map<string, { name: string; place: number }>()
  let results: Result[] = []
  function addResults() {
    const placeOf = ({ id }: Result) => calls.get(id)?.place ?? 0
    results.sort((a, b) => placeOf(a) - placeOf(b) || (calls.size > 0 ? 0 : a.id.localeCompare(b.id)))
    for (const { id, name, failed, content } of results)
      messages.push({ role: failed ? 'error' : 'result', tool: name || calls.get(id)?.name, text: textIn(content) })
    results = []
  }
  for (const message of given) {
    if (message.role === 'tool') {
      results.push(message)
      continue
    }
    addResults()
    if (message.role === 'model') {
      for (const [place, part] of message.parts.entries())
        if (part.type === 'call') calls.set(part.id, { name: part.name, place })
      messages.push(...replyMessages(message))
    } else messages.push({ role: message.role, text: textIn(message.content) })
  }
  addResults()
  return messages
}

export const toolNameOf = (tool: JsonObject): string =>
  stringOf(objectOf(tool.function ?? tool.custom ?? tool).name ?? tool.type) || Object.keys(tool).join(', ')

/** One entry for each tool, out of Gemini's groups and Codex's namespaces. */
const toolsIn = (list: MaybeJson): JsonObject[] =>
  objectsOf(list).flatMap((entry) => {
    const group = fieldOf(entry, 'functionDeclarations') ?? entry.tools
    return group ? toolsIn(group) : [without(entry, 'cache_control')]
  })

/** Undefined unless the body is a JSON object. */
export function sentOf(request: Pick<ModelRequest, 'wire' | 'url' | 'json'>): Sent | undefined {
  const body = request.json()
  if (!body) return undefined
  const { system = '', continues, ...read } = requestOf(body)
  const messages = messagesOf(read.messages)
  const opening = messages.findIndex(({ role }) => role !== 'system')
  const prompts = messages.splice(0, opening < 0 ? messages.length : opening).map(({ text }) => text)
  return {
    model: modelOf(request),
    settings: Object.fromEntries(Object.entries(body).filter(([key]) => SETTING.test(key))),
    system: [system, ...prompts].filter(Boolean).join('\n\n'),
    tools: toolsIn(declaredTools(body)).toSorted((a, b) => toolNameOf(a).localeCompare(toolNameOf(b), 'en')),
    continues,
    messages,
  }
}
