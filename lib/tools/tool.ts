import { type Content, type Json, type JsonObject, textContent } from '../base/content'
import type { Scenario } from '../scenario/scenario'
import type { ToolContract } from '../scenario/tool'
import type { ReplyPart } from '../trace/reply'
import type { Elicitation, Sampling, ServerAnswer, ServerNotice } from '../trace/server-message'

export interface SampledReply {
  parts: ReplyPart[]
  finish: 'stop' | 'length' | 'refusal'
  model: string
}

/** What a tool's server may ask for and report during a call. A signal aborts when the server withdraws its request. */
export interface CallClient {
  elicit(request: Elicitation, signal: AbortSignal): Promise<ServerAnswer>
  /** Undefined unless the person allows it. */
  sample(request: Sampling, signal: AbortSignal): Promise<SampledReply | undefined>
  notify(notice: ServerNotice): void
}

export interface ToolContext {
  scenario: Scenario
  /** The built-in tools' state: every `change` so far, merged. */
  world: Readonly<JsonObject>
  /** Milliseconds since 1970. */
  now: number
  /** Aborts on a timeout or a cancel. The loop does not wait for a tool that ignores it. */
  signal: AbortSignal
  /** On a team server, the id of the person whose turn it is. */
  person?: string
  /** Without it, a server's requests are declined. */
  client?: CallClient
}

export interface ToolResult {
  content: Content
  /** The tool understood the call and answers with an error. A tool that could not do its work throws instead. */
  isError?: boolean
  change?: JsonObject
}

export type RunTool = (args: JsonObject, context: ToolContext) => ToolResult | Promise<ToolResult>

export interface Tool {
  contract: ToolContract
  /** Absent where the loop itself answers: by asking the person, or by running a sub-agent. */
  run?: RunTool
}

export const jsonResult = (value: Json): ToolResult => ({
  content: textContent(typeof value === 'string' ? value : JSON.stringify(value)),
})

/** An error that a model can act on: a code to match and a sentence to read. */
export const errorResult = (error: string, message: string): ToolResult => ({
  ...jsonResult({ error, message }),
  isError: true,
})

/** What every provider accepts. Other images are kept, but not sent. */
export const isModelImage = (mediaType: string): boolean => /^image\/(png|jpeg|gif|webp)$/.test(mediaType)
