import { type Content, isJsonObject, type Json } from '../base/content'
import type { ReplyPart } from '../trace/reply'
import type { CountedTool, ToolContract } from '../scenario/tool'
import { sumOf } from '../base/sum'
import { countO200k } from './tokenizer/o200k'

const IMAGE_TOKENS = 1000

/** In characters. A longer text is counted from `SAMPLES` evenly spread windows. */
const EXACT_UP_TO = 65_536
const SAMPLES = 128
const WINDOW = EXACT_UP_TO / SAMPLES
const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2

function countSampled(text: string): number {
  const stride = text.length / SAMPLES
  let tokens = 0
  for (let sample = 0; sample < SAMPLES; sample++) {
    // The offset varies so that the windows cannot fall in step with a repeating text.
    const start = Math.floor(sample * stride + ((sample * GOLDEN_RATIO) % 1) * (stride - WINDOW))
    // A cut splits a token in two. Subtracting the count of the first few characters cancels that.
    const lead = text.slice(start, start + 16)
    tokens += countO200k(text.slice(start, start + WINDOW)) - countO200k(lead)
  }
  return Math.round((tokens * stride) / (WINDOW - 16))
}

/** The o200k count, which stands for every model until a framing scales it. Server only: the tokenizer is large. */
export function countTokens(text: string): number {
  if (text === '') return 0
  return text.length > EXACT_UP_TO ? countSampled(text) : countO200k(text)
}

function countPart(part: Content[number] | ReplyPart): number {
  if ('text' in part) return countTokens(part.text)
  if ('rawArgs' in part) return countTokens(part.name) + countTokens(part.rawArgs)
  return part.type === 'image' ? IMAGE_TOKENS : 0
}

export const countParts = (parts: readonly (Content[number] | ReplyPart)[]): number => sumOf(parts, countPart)

/** What survives of a schema when a provider rewrites it in a notation of its own. */
function outlineOf(name: string, description: string, parameters: Json) {
  const words = [name, description]
  let fields = 0
  const schemas = [parameters]
  for (const schema of schemas) {
    if (Array.isArray(schema)) for (const each of schema) schemas.push(each)
    if (!isJsonObject(schema)) continue
    for (const [key, value] of Object.entries(schema)) {
      if (key === 'properties' && isJsonObject(value)) {
        for (const [field, inner] of Object.entries(value)) {
          words.push(field)
          schemas.push(inner)
          fields++
        }
      } else if (key === 'description' && typeof value === 'string') words.push(value)
      else if (key === 'enum' || key === 'const' || key === 'default') words.push(JSON.stringify(value))
      else schemas.push(value)
    }
  }
  return { words: sumOf(words, countTokens), fields }
}

export function countTool<Tool extends Pick<ToolContract, 'name' | 'description' | 'parameters'>>(
  tool: Tool,
): Tool & Pick<CountedTool, 'tokens' | 'outline'> {
  const { name, description, parameters } = tool
  const tokens = countTokens(JSON.stringify({ name, description, parameters }))
  return { ...tool, tokens, outline: outlineOf(name, description, parameters) }
}
