import type { Variant } from '../../scenario/variant'
import type { AdviceItem } from '../../trace/listing/advice-schema'

export type Paste = AdviceItem['paste']

export type Remedy = Pick<AdviceItem, 'title' | 'guess' | 'paste'> & {
  /** Follows the sentence on what was seen. */
  more?: string
}

/** Where each coding agent reads a project's standing instructions, by the source of its runs. */
const INSTRUCTION_FILES: Record<string, string> = {
  'claude-code': 'CLAUDE.md',
  codex: 'AGENTS.md',
  opencode: 'AGENTS.md',
  pi: 'AGENTS.md',
  'gemini-cli': 'GEMINI.md',
  cline: '.clinerules',
}

export const isCodingAgent = (source: string): boolean => source in INSTRUCTION_FILES

export const instructionsOf = (source: string): string => INSTRUCTION_FILES[source] ?? 'the system prompt'

export const instruction = (source: string, text: string): Paste => [
  { into: instructionsOf(source), text: `- ${text}` },
]

/** A job for a coding agent: the one that made the runs, or the one that the person writes their own agent with. */
export const prompt = (source: string, text: string): Paste => [
  { into: isCodingAgent(source) ? 'the agent' : 'a coding assistant, in your agent’s code', text },
]

export const variantFile = (variant: Variant): Paste => [
  { into: 'variant.json, and test it with compare --variant', text: JSON.stringify(variant) },
]

/** Nothing for an agent that has no such setting. */
export function setting(source: string, { claude, codex }: { claude?: object; codex?: string }): Paste {
  if (source === 'claude-code' && claude) return [{ into: '.claude/settings.json', text: JSON.stringify(claude) }]
  return source === 'codex' && codex ? [{ into: '~/.codex/config.toml', text: codex }] : []
}
