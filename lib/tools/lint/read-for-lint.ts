import { countTokens } from '../../cost/count-tokens'
import { sumOf } from '../../base/sum'
import { isJsonObject, type Json } from '../../base/content'
import type { CountedTool } from '../../scenario/tool'
import { DEFAULT_TERMS } from '../../scenario/default-terms'
import { toolsIn } from '../../scenario/tool-json'
import { catalogIn } from '../config/catalog-file'
import { readPastedJson } from '../config/pasted-json'

/** In characters: over 100,000 tokens, which is more than anyone sends a model. */
const MOST_COUNTED = 500_000
const UNBROKEN = /(?<![\p{L}\p{M}])[\p{L}\p{M}]{256}|(?<![^\p{L}\p{N}])[^\p{L}\p{N}]{256}/u

/** The tokenizer is slow over a huge catalog or over very long words, so those are reckoned at four bytes a token. */
const tokensOf = (json: string, isHuge: boolean) =>
  isHuge || UNBROKEN.test(json) ? Math.round(Buffer.byteLength(json) / 4) : countTokens(json)

/** The tokens of each tool's name, description and schema. */
export function sentTokens(tools: object[]): number[] {
  const sent = tools.map((tool) => JSON.stringify(tool))
  const isHuge = sumOf(sent, ({ length }) => length) > MOST_COUNTED
  return sent.map((json) => tokensOf(json, isHuge))
}

const saysReadOnly = (entry: Json | undefined) =>
  isJsonObject(entry) && isJsonObject(entry.annotations) && entry.annotations.readOnlyHint === true

/** A catalog file's tools as their server would list them. To be run, they are all read-only, which would hide what each declares. */
export function readForLint(text: string): CountedTool[] {
  const json = readPastedJson(text, 'catalog')
  const entries = toolsIn(json)
  const tools = catalogIn(json).map(({ name, description, parameters }) => ({ name, description, parameters }))
  const tokens = sentTokens(tools)
  return tools.map((tool, index) => ({
    ...DEFAULT_TERMS,
    ...tool,
    ...(saysReadOnly(entries[index]) && { effect: 'read-only' }),
    source: { kind: 'mcp', name: tool.name },
    tokens: tokens[index] ?? 0,
  }))
}
