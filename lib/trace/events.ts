import { z } from 'zod'
import { Check, Claim } from './check'
import { Content, JsonObject } from './content'
import { ModelError, ReplyPart, Usage } from './reply'
import { Setup } from './setup/setup'

export const FORMAT_VERSION = 1

export const StopReason = z.enum([
  'answered',
  'iteration-cap',
  'token-cap',
  'cost-cap',
  'time-cap',
  'input-blocked',
  'output-blocked',
  'refused',
  'truncated',
  'model-error',
  'cancelled',
  'interrupted',
])
export type StopReason = z.infer<typeof StopReason>

export const Outcome = z.enum(['ok', 'error', 'refused', 'denied', 'unknown'])
export type Outcome = z.infer<typeof Outcome>

/** `reported` is an error that the tool itself returned, which trying again would not change. */
export const ToolFailure = z.enum(['reported', 'threw', 'timeout', 'stopped'])
export type ToolFailure = z.infer<typeof ToolFailure>

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({
    type: z.literal(type),
    /** The event's place in its run, from 0. */
    seq: z.int(),
    /** Milliseconds since 1970, or null where a source kept no time. */
    at: z.number().nullable(),
    /** The call whose sub-agent this belongs to. Absent on the main thread. */
    thread: z.string().optional(),
    /** The kind of each secret that was removed from this event. */
    removed: z.array(z.string()).optional(),
    /** Set only on a copy sent to a viewer: long text was shortened, and the whole event can be asked for. */
    clipped: z.literal(true).optional(),
    ...shape,
  })

/** The size of a context item's own content, counted once and the same for every model. */
const tokens = z.number()
const counted = z.object({ content: Content, tokens })
const call = z.string()

const attemptEnd = {
  parts: z.array(ReplyPart),
  tokens,
  /** As the provider reported it. */
  usage: Usage.nullable(),
  costUsd: z.number().nullable(),
  /** The rest of the response as received: its id, finish reason and usage, or an error's status and body. */
  raw: JsonObject,
}

export const RunEvent = z.discriminatedUnion('type', [
  event('run-started', { version: z.literal(FORMAT_VERSION), source: z.string(), setup: Setup }),
  /** Also opens a sub-agent's thread, which begins with its parent's set-up. */
  event('setup-changed', { change: Setup.partial() }),

  event('turn-started', counted.shape),
  event('input-checked', { checks: z.array(Check) }),
  /** Closes the context pack. `memories` is null where retrieval is off, and `found` may be 0. */
  event('context-packed', { memories: counted.extend({ found: z.int() }).nullable() }),

  event('model-started', {
    estimatedInput: z.number(),
    /** What the turn's budgets leave for output. */
    maxOutputTokens: z.number().optional(),
    cheaper: z.literal(true).optional(),
    /** Tool use is off for this call, and the model is told so in this note. */
    closing: counted.optional(),
  }),
  event('model-replied', { ...attemptEnd, finish: z.enum(['stop', 'length', 'refusal']) }),
  event('model-failed', { ...attemptEnd, error: ModelError, retryInMs: z.number().optional() }),

  /** `args` is what will be executed, where that differs from what was asked. */
  event('call-guarded', { call, checks: z.array(Check), args: JsonObject.optional() }),
  event('call-decided', {
    call,
    approved: z.boolean(),
    by: z.string(),
    /** The yes also covers later calls to this tool in this run. */
    forRun: z.literal(true).optional(),
    note: z.string().optional(),
  }),
  event('call-started', { call }),
  event('call-ended', {
    call,
    result: Content,
    failure: ToolFailure.optional(),
    /** Keys to set in the built-in tools' state. */
    change: JsonObject.optional(),
    /** The kinds of fault that were injected. */
    faults: z.array(z.string()).optional(),
  }),
  event('call-observed', {
    call,
    outcome: Outcome,
    /** Absent when the model was shown exactly the result. */
    content: Content.optional(),
    tokens,
    sha256: z.string(),
    checks: z.array(Check),
  }),

  event('output-checked', { checks: z.array(Check), claims: z.array(Claim) }),
  event('turn-paused', { call, waitsFor: z.enum(['approval', 'result']) }),
  event('turn-resumed', {}),
  /** `message` is the loop's own words, never the model's. */
  event('turn-stopped', { reason: StopReason, message: z.string().optional() }),
])
export type RunEvent = z.infer<typeof RunEvent>

export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>

type Unstamped<Event> = Event extends unknown ? Omit<Event, 'seq' | 'at'> : never
/** An event before it has a place and a time. */
export type NewEvent = Unstamped<RunEvent>
