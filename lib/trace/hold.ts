import { z } from 'zod'
import type { JsonObject } from '../base/content'

/** Where the proxy holds an agent's exchanges. */
export const ProxyBreakpoints = z.strictObject({
  /** Before every request goes up, and before every reply goes down. */
  step: z.boolean(),
  /** At a reply that asks for one of these, before the agent has it. */
  tools: z.array(z.string()).max(1000),
  /** At a tool's error, before the model is sent it, and at the provider's. */
  onError: z.boolean(),
})
export type ProxyBreakpoints = z.infer<typeof ProxyBreakpoints>

const WrittenReply = z.strictObject({
  text: z.string(),
  calls: z.array(z.strictObject({ name: z.string(), rawArgs: z.string() })).max(100),
})
export type WrittenReply = z.infer<typeof WrittenReply>

/** How a person lets a held exchange go. `step` holds the next one too, and `continue` only at a breakpoint. */
export const Release = z.strictObject({
  action: z.enum(['step', 'continue', 'stop']),
  /** What the model is shown from now on for the observations at these places of the request. */
  edits: z.array(z.strictObject({ index: z.int(), text: z.string() })).default([]),
  /** The agent gets this in place of the model's reply. */
  reply: WrittenReply.optional(),
})
export type Release = z.infer<typeof Release>

/** A request on its way to the model, or a reply on its way to the agent. */
export interface Hold {
  id: string
  stage: 'request' | 'reply'
  /** None before a conversation's first model call. */
  run?: string
  model: string
  /** The start of the conversation's latest question. */
  title: string
  /** The breakpoint that it met, in words. None while stepping. */
  breakpoint?: string
  /** The client has hung up, and may try again. */
  isClientAway: boolean
}

export interface HeldItem {
  label: string
  text: string
  /** The model has not been sent it yet. */
  isNew: boolean
  /** The place of a new observation, by which it can be edited. */
  index?: number
}

/** What a held exchange holds, without secrets. */
export interface HoldDetail {
  system: string
  tools: { name: string; description: string; parameters: JsonObject }[]
  items: HeldItem[]
  /** The provider keeps the earlier messages. */
  isContinued: boolean
  reply?: WrittenReply & { error?: string }
}

/** A proxy that holds exchanges, while it runs. */
export interface StepSession {
  id: string
  /** The program that it records. */
  title: string
  /** The names of the tools that its agent has offered the model. */
  tools: string[]
  breakpoints: ProxyBreakpoints
  /** The run of its latest exchange. */
  run?: string
  /** It stays listed for a while, so that a page can tell this from a proxy that was killed. */
  hasEnded?: boolean
  /** Oldest first. */
  holds: Hold[]
}
