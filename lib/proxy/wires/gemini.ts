import { asList, type JsonObject, objectsOf } from '../../base/content'
import { fieldOf, type MaybeJson, objectOf, stringOf } from '../../import/json'
import { argsOf } from '../../trace/reply'
import { newId, type WireFormat, without } from './wire-format'

/** What Google documents for a call that its model did not write. */
const UNSIGNED = 'skip_thought_signature_validator'

/** The spelling that the owner uses, of the two that Gemini takes. */
function keyIn(owner: JsonObject, key: string): string {
  const snakeCase = key.replace(/[A-Z]/g, '_$&').toLowerCase()
  return snakeCase in owner ? snakeCase : key
}

/** A response must be an object, so clients put a text under one key, such as `output`. The AI SDK adds the tool's name. */
export function wrappedText(result: JsonObject): [key: string, text: string] | undefined {
  const { name, response } = objectOf(fieldOf(result, 'functionResponse'))
  const fields = Object.entries(objectOf(response)).filter(([key, value]) => key !== 'name' || value !== name)
  const [[key, text] = [], ...more] = fields
  return key && typeof text === 'string' && more.length === 0 ? [key, text] : undefined
}

/** Calls may have no ids, but no two have one signature. */
export const signaturesIn = ({ parts }: JsonObject): string[] =>
  objectsOf(parts)
    .map((part) => stringOf(fieldOf(part, 'functionCall') && fieldOf(part, 'thoughtSignature')))
    .filter((signature) => signature && signature !== UNSIGNED)
    // Python's SDK sends them back in the other alphabet of base64.
    .map((signature) => signature.replace(/[^a-z\d]/gi, ''))

const declares = (tool: MaybeJson) => Boolean(fieldOf(tool, 'functionDeclarations'))

export const gemini: WireFormat = {
  itemsKey: 'contents',
  partsKey: 'parts',
  withText(result, text) {
    const key = keyIn(result, 'functionResponse')
    const given = objectOf(result[key])
    const [wrapper = objectOf(given.response).error ? 'error' : 'output'] = wrappedText(result) ?? []
    return { ...result, [key]: { ...given, response: { [wrapper]: text } } }
  },
  resultOf: ({ id, name }) => ({ functionResponse: { ...(id && { id }), name, response: { output: '' } } }),
  withSystem(body, text) {
    const key = keyIn(body, 'systemInstruction')
    return text ? { ...body, [key]: { ...objectOf(body[key]), parts: [{ text }] } } : without(body, key)
  },
  withTool(body, { parameters, ...tool }) {
    const tools = asList(body.tools)
    const found = tools.findLastIndex(declares)
    const place = found < 0 ? tools.length : found
    const group = objectOf(tools[place])
    const key = keyIn(group, 'functionDeclarations')
    const declarations = [...asList(group[key]), { ...tool, parametersJsonSchema: parameters }]
    return { ...body, tools: tools.toSpliced(place, 1, { ...group, [key]: declarations }) }
  },

  replyOf({ reasoning, text, calls = [], id = newId(''), usage: { input, output } = { input: 0, output: 0 } }, model) {
    const asked = calls.map((call, index) => ({
      functionCall: { ...(call.id && { id: call.id }), name: call.name, args: argsOf(call) ?? {} },
      ...(index === 0 && { thoughtSignature: UNSIGNED }),
    }))
    const parts: JsonObject[] = [
      ...(reasoning ? [{ text: reasoning, thought: true }] : []),
      ...(text || asked.length === 0 ? [{ text: text ?? '' }] : []),
      ...asked,
    ]
    return {
      candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP', index: 0 }],
      usageMetadata: { promptTokenCount: input, candidatesTokenCount: output, totalTokenCount: input + output },
      modelVersion: model,
      responseId: id,
    }
  },
  itemsOf: ({ candidates }) => objectsOf(objectsOf(candidates)[0]?.content),
  chunksOf: (reply) => [reply],
  errorOf: (message) => ({ error: { code: 400, message, status: 'FAILED_PRECONDITION' } }),
}
