/** The keys of a variant file that apply in your own code. */
export interface Variant {
  name?: string
  /** Each `POLICY` or `TOOL=POLICY`: `full`, `compact`, `head:TOKENS`, `window:TOKENS` or `pick:EXPRESSION`. */
  policy?: string | readonly string[]
  /** The allowlist. */
  tools?: string | readonly string[]
  overrides?: Record<
    string,
    {
      enabled?: boolean
      name?: string
      description?: string
      parameterDescriptions?: Record<string, string>
      observations?: string
    }
  >
  system?: string
  /** `PROVIDER:ID` */
  model?: string | { provider: string; id: string }
}

export interface Tool {
  name: string
  description?: string
  /** JSON Schema for the arguments. */
  parameters?: Record<string, unknown>
}

export interface AppliedVariant {
  /** What to offer the model: your tools under the allowlist and overrides, then `read_result` if a window needs it. */
  tools: Required<Tool>[]
  /** The system prompt and the model's id to use in place of yours, where the variant has them. */
  system?: string
  model?: string
  /** What of the variant has no effect here, in sentences. Each is also a process warning. */
  notes: string[]
  /** The answer to a call that is not yours to run: one of `read_result`, or of a tool that is not offered. */
  answer(tool: string, args: unknown): string | undefined
  /** Your name for a tool that the model called, which an override may have renamed. */
  ownName(tool: string): string
  /** What to show the model of a result. A value that is not text is written as JSON first. */
  observe(tool: string, result: unknown, isError?: boolean): string
}

/**
 * Applies a variant as Turnscope's experiments and proxies do. `variant` is the text of a variant file, or its keys.
 * Text that a window withholds is kept in memory, for as long as the result of this function is.
 */
export declare function applyVariant(variant: string | Variant, tools?: readonly Tool[]): AppliedVariant
