import type { LanguageModelV4FunctionTool } from '@ai-sdk/provider'
import type { JsonObject } from '../../base/content'
import { argsOf, type CallPart } from '../../trace/reply'
import type { ModelChoice } from '../../scenario/model'
import type { ToolContract } from '../../scenario/tool'
import { freeName, legalNames, TOOL_NAME, type NameMap } from './legal-names'
import { portableSchema } from './portable-schema'
import type { Wire } from '../../trace/usage-of'
import { wireOf } from '../providers'

const ARGUMENT_NAME: Partial<Record<Wire, RegExp>> = { anthropic: /^[\w.-]{1,64}$/, gemini: /^[a-zA-Z_]\w{0,63}$/ }
const HOSTED_NAMES = ['web_search', 'code_execution', 'code_interpreter', 'document_search']

/** The catalog as a provider is sent it, and the way back. */
export interface SentTools {
  tools: LanguageModelV4FunctionTool[]
  /** A name in the history, made legal even if there is no such tool. */
  sentName: (name: string) => string
  /** Arguments in the history, as one JSON object whatever the model wrote: some servers parse them again. */
  sentArgs: (call: CallPart) => { args: JsonObject; rawArgs: string }
  /** A call as received, under the catalog's names. */
  ourCall: (call: CallPart) => CallPart
}

const renameKeys = (object: JsonObject, names?: Map<string, string>): JsonObject =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [names?.get(key) ?? key, value]))

function prepare(catalog: ToolContract[], wire: Wire, hosted: boolean): SentTools {
  const names = legalNames(
    catalog.map((tool) => tool.name),
    TOOL_NAME,
    hosted ? HOSTED_NAMES : [],
  )
  const legalKey = ARGUMENT_NAME[wire]
  const renamedKeys = new Map<string, NameMap>()

  function schemaOf({ name, parameters }: ToolContract): object {
    const schema = portableSchema(parameters)
    const keys = Object.keys(schema.properties)
    if (!legalKey || keys.every((key) => legalKey.test(key))) return schema
    const map = legalNames(keys, legalKey)
    renamedKeys.set(name, map)
    const required = keys.filter((key) => Array.isArray(schema.required) && schema.required.includes(key))
    return {
      ...schema,
      properties: renameKeys(schema.properties, map.sent),
      required: required.map((key) => map.sent.get(key)),
    }
  }

  return {
    tools: catalog.map((tool) => ({
      type: 'function',
      name: names.sent.get(tool.name) ?? tool.name,
      description: tool.description,
      inputSchema: schemaOf(tool),
    })),
    sentName: (name) => names.sent.get(name) ?? freeName(name, TOOL_NAME, names.ours),
    sentArgs(call) {
      const keys = renamedKeys.get(call.name)
      const whole = argsOf(call)
      if (whole && !keys && call.rawArgs.startsWith('{')) return { args: whole, rawArgs: call.rawArgs }
      const args = whole ? renameKeys(whole, keys?.sent) : { invalid_json: call.rawArgs }
      return { args, rawArgs: JSON.stringify(args) }
    },
    ourCall(call) {
      const name = names.ours.get(call.name) ?? call.name
      const keys = renamedKeys.get(name)
      const args = keys && argsOf(call)
      return { ...call, name, rawArgs: args ? JSON.stringify(renameKeys(args, keys.ours)) : call.rawArgs }
    },
  }
}

const prepared = new WeakMap<ToolContract[], { key: string; sent: SentTools }>()

export function sentTools(catalog: ToolContract[], choice: ModelChoice): SentTools {
  const wire = wireOf(choice)
  const hosted = Boolean(choice.hostedTools?.length)
  const key = `${wire} ${hosted}`
  const known = prepared.get(catalog)
  if (known?.key === key) return known.sent
  const sent = prepare(catalog, wire, hosted)
  prepared.set(catalog, { key, sent })
  return sent
}
