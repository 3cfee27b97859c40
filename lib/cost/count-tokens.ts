import { countTokens as count } from 'gpt-tokenizer/encoding/o200k_base'
import type { Content } from '../trace/content'
import type { ReplyPart } from '../trace/reply'
import type { CountedTool, ToolContract } from '../trace/setup/tool'

const IMAGE_TOKENS = 1000
const asPlainText = { disallowedSpecial: new Set<string>() }

/** Server only: the tokenizer is large. */
export const countTokens = (text: string): number => count(text, asPlainText)

function countPart(part: Content[number] | ReplyPart): number {
  if ('text' in part) return countTokens(part.text)
  if ('rawArgs' in part) return countTokens(part.name) + countTokens(part.rawArgs)
  return part.type === 'image' ? IMAGE_TOKENS : 0
}

export const countParts = (parts: readonly (Content[number] | ReplyPart)[]): number =>
  parts.reduce((sum, part) => sum + countPart(part), 0)

export function countTool(tool: ToolContract): CountedTool {
  const { name, description, parameters } = tool
  return { ...tool, tokens: countTokens(JSON.stringify({ name, description, parameters })) }
}
