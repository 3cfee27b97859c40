import { isJsonObject, type JsonObject, listOf } from '../../base/content'
import { type MaybeJson, objectOf, stringOf } from '../../import/json'
import { mapped, withField, without } from '../wires/wire-format'

/* No two formats spell a call alike, so these functions serve all four, in requests, replies and chunks. */

const CALL_TYPES = new Set<MaybeJson>(['tool_use', 'function_call', 'custom_tool_call'])
const CALL_KEYS = ['function', 'custom', 'functionCall', 'function_call']
/** Gemini pairs a result with its call by name. */
const RESULT_KEYS = ['functionResponse', 'function_response']
/** The way from a reply or a message down to its parts. */
const WITHIN = ['choices', 'candidates', 'message', 'output', 'content', 'parts', 'tool_calls']

const keyAmong = (part: JsonObject, keys: string[]) =>
  part.role ? undefined : keys.find((key) => isJsonObject(part[key]))

/** Undefined unless the part is a call of one of the client's tools. */
export function nameOfCall(part: JsonObject): string | undefined {
  const key = keyAmong(part, CALL_KEYS)
  return key ? stringOf(objectOf(part[key]).name) : CALL_TYPES.has(part.type) ? stringOf(part.name) : undefined
}

/** A call or a result under the name that `names` has for its tool, if it has one. */
export function renamed(part: JsonObject, names: ReadonlyMap<string, string>): JsonObject {
  const key = keyAmong(part, [...CALL_KEYS, ...RESULT_KEYS])
  const owner = key ? objectOf(part[key]) : part
  const name = key || CALL_TYPES.has(part.type) ? names.get(stringOf(owner.name)) : undefined
  return name === undefined ? part : key ? { ...part, [key]: { ...owner, name } } : { ...part, name }
}

/** Passes every part, and all that holds parts, through `change`. What does not change keeps its identity. */
export function mapParts(nodes: JsonObject[], change: (part: JsonObject) => JsonObject | JsonObject[]): JsonObject[] {
  function visit(node: JsonObject): JsonObject[] {
    let changed = node
    for (const key of WITHIN) {
      const inner = node[key]
      if (Array.isArray(inner)) changed = withField(changed, key, mapped(inner, visit))
      else if (isJsonObject(inner)) changed = withField(changed, key, visit(inner)[0] ?? null)
    }
    // OpenAI refuses an empty list of calls.
    const isEmptied = changed.tool_calls !== node.tool_calls && listOf(changed.tool_calls).length === 0
    return [change(isEmptied ? without(changed, 'tool_calls') : changed)].flat()
  }
  return nodes.flatMap(visit)
}

/** As `mapParts`, for calls alone. `place` counts them from 0. */
export function mapCalls(
  nodes: JsonObject[],
  change: (call: JsonObject, place: number) => JsonObject | JsonObject[],
): JsonObject[] {
  let place = 0
  return mapParts(nodes, (part) => (nameOfCall(part) === undefined ? part : change(part, place++)))
}

export function partsIn(nodes: JsonObject[], isWanted: (part: JsonObject) => unknown): JsonObject[] {
  const parts: JsonObject[] = []
  mapParts(nodes, (part) => {
    if (isWanted(part)) parts.push(part)
    return part
  })
  return parts
}

/** How the calls in a reply reach the client. */
export interface CallFilter {
  /** Whether the proxy answers this tool's calls itself. */
  isHidden: (name: string) => boolean
  /** The client's name for each tool that the variant renames. */
  ownNames: ReadonlyMap<string, string>
}

/** Gives each call of one reply as the client sees it. Gemini signs only the first, so a hidden one hands that on. */
export function callShower({ isHidden, ownNames }: CallFilter): (call: JsonObject) => JsonObject[] {
  let signed: JsonObject | undefined
  return (call) => {
    if (isHidden(nameOfCall(call) ?? '')) {
      if (call.thoughtSignature) signed = { thoughtSignature: call.thoughtSignature }
      return []
    }
    const shown = renamed(signed ? { ...signed, ...call } : call, ownNames)
    signed = undefined
    return [shown]
  }
}
