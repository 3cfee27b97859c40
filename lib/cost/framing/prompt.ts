import type { CountedTool } from '../../scenario/tool'

/** A chat template that pastes each tool in as JSON. It stands for unknown models, and every fit starts from it. */
export const PLAIN = {
  /** Per request. */
  request: 3,
  /** Per o200k token of text. */
  text: 1,
  /** Per system prompt, per message, and per tool call or result. */
  system: 4,
  message: 4,
  toolPart: 4,
  /** Once if there are tools, and once more if the model must call one. */
  tools: 0,
  forced: 0,
  /** Per tool, per token of its JSON that is not text, and per field of its schema. */
  tool: 4,
  toolSyntax: 1,
  toolField: 0,
  /** Once if thinking has a budget. */
  thinking: 0,
  /** Once if the answer has a schema, and per token of that schema. */
  format: 0,
  formatJson: 0,
}

/** The tokens that a provider bills for each thing in a request. */
export type Framing = typeof PLAIN

export type SizedTool = Pick<CountedTool, 'tokens' | 'outline'>

export interface SizedItem {
  kind: string
  tokens: number
  parts?: readonly { type: string }[]
}

/** The sizes in one request. A `Context` is one, and so is a provider's request body once it is read. */
export interface Prompt {
  system: { tokens: number }
  tools: readonly SizedTool[]
  items: readonly SizedItem[]
  forced?: boolean
  thinking?: boolean
  /** The tokens of the answer's schema. */
  format?: number
}

export const systemTokens = ({ tokens }: Prompt['system'], framing: Framing): number =>
  framing.request + (tokens > 0 ? framing.system + framing.text * tokens : 0)

export function toolTokens({ tokens, outline }: SizedTool, framing: Framing): number {
  // Without an outline, a tool is taken to have the usual proportions.
  const { words, fields } = outline ?? { words: tokens / 2, fields: tokens / 40 }
  return (
    framing.tool + framing.text * words + framing.toolSyntax * Math.max(0, tokens - words) + framing.toolField * fields
  )
}

export const catalogTokens = (tools: Prompt['tools'], framing: Framing): number =>
  tools.length === 0 ? 0 : tools.reduce((sum, tool) => sum + toolTokens(tool, framing), framing.tools)

export function itemTokens({ kind, tokens, parts }: SizedItem, framing: Framing): number {
  let frame = kind === 'observation' ? framing.toolPart : framing.message
  if (parts) for (const part of parts) if (part.type === 'call') frame += framing.toolPart
  return frame + framing.text * tokens
}

/** Not rounded, and linear in `framing`, which the fit relies on. */
export function promptTokens(prompt: Prompt, framing: Framing): number {
  let tokens = systemTokens(prompt.system, framing) + catalogTokens(prompt.tools, framing)
  for (const item of prompt.items) tokens += itemTokens(item, framing)
  if (prompt.forced) tokens += framing.forced
  if (prompt.thinking) tokens += framing.thinking
  if (prompt.format) tokens += framing.format + framing.formatJson * prompt.format
  return tokens
}
