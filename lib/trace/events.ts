import { z } from 'zod'
import { Check, Claim } from './check-schema'
import { Content, JsonObject } from '../base/content-schema'
import { CallPart, ModelError, ReplyPart, Usage } from './reply-schema'
import { ServerAnswer, ServerNotice, ServerQuestion } from './server-message'
import { SessionFile } from './files/session-file'
import { Price, ServiceTier } from '../scenario/model-schema'
import { Setup } from '../scenario/setup-schema'
import { RunLabels } from './labels/labels-schema'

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

/** What a run that was read from someone else's trace says of itself. It has no guard events, and is never running. */
export const Imported = z.object({
  service: z.string().optional(),
  /** Of a run that the proxy recorded: the same for all runs of one launch of a command. */
  launch: z.string().optional(),
  /** What the trace says of where it ran, such as `project`, `version` and `user`. */
  labels: RunLabels.optional(),
  /** What the trace does not hold, so that an empty system prompt or catalog is not taken for the real one. */
  unrecorded: z.array(z.enum(['system', 'catalog', 'content', 'model-calls', 'usage', 'times'])),
  /** Sentences on what was left unread or had to be assumed. */
  notes: z.array(z.string()),
  /** The files of a coding agent's session that the run was joined from, the main thread's first. */
  files: z.array(SessionFile).optional(),
})
export type Imported = z.infer<typeof Imported>

/** What an export can leave out: a withheld answer, people's private text, masked personal data, a scenario's data, and images. */
export const LeftOut = z.enum(['answer', 'private', 'masked', 'data', 'images'])
export type LeftOut = z.infer<typeof LeftOut>

const event = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({
    type: z.literal(type),
    /** The event's place in its run, from 0. */
    seq: z.int(),
    /** Milliseconds since 1970, or null where a source kept no time. */
    at: z.number().nullable(),
    /** The call whose sub-agent this belongs to, or any other name where a trace lacks that call. Absent on the main thread. */
    thread: z.string().optional(),
    /** The kind of each secret that was removed from this event. */
    removed: z.array(z.string()).optional(),
    /** Set only on a copy sent to a viewer: long text was shortened, and the whole event can be asked for. */
    clipped: z.literal(true).optional(),
    /** A trace shows that this happened, but not what was said. */
    unrecorded: z.literal(true).optional(),
    /** A person wrote or changed this reply or observation, in a fork or at the proxy. */
    edited: z.literal(true).optional(),
    /** What an export took out of this event. */
    leftOut: z.array(LeftOut).optional(),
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
  /** This call's estimated part of usage that a trace reports only for the whole run. */
  share: Usage.optional(),
  /** Billed in place of a reported output count that cannot be true. */
  estimatedOutput: z.number().optional(),
  costUsd: z.number().nullable(),
  /** `costUsd` is what the provider said that it charged. */
  charged: z.literal(true).optional(),
  tier: ServiceTier.optional(),
  /** The price of this call, where its day or tier makes it differ from the set-up's, or the set-up had none. */
  price: Price.optional(),
  /** It was stopped before any usage came, so its cost is unknown. Caps count the estimate. */
  unmetered: z.object({ estimatedUsd: z.number() }).optional(),
  /** The part of its cost that is the fee for web searches. */
  searchUsd: z.number().optional(),
  /** It used a provider-run tool or audio that has no price, so its cost is unknown. This is what the rest cost. */
  knownUsd: z.number().optional(),
  /** The rest of the response as received: its id, finish reason and usage, or an error's status and body. */
  raw: JsonObject,
  /** Of an imported call. It is the same in every run that repeats the call, as a fork of a session does. */
  fingerprint: z.string().optional(),
  /** The proxy saw this call made, so it is counted here whatever other run holds it. */
  proxied: z.literal(true).optional(),
  /** The trace says that the call was made in another session. */
  inherited: z.literal(true).optional(),
  /** Another stored run holds this call too, and it is counted there. */
  repeated: z.literal(true).optional(),
}

export const RunEvent = z.discriminatedUnion('type', [
  event('run-started', {
    version: z.literal(FORMAT_VERSION),
    /** `turnscope`, or the format of the trace. */
    source: z.string(),
    setup: Setup,
    imported: Imported.optional(),
  }),
  /** Takes effect at once in a turn that has not stopped. Also opens a sub-agent's thread, from its parent's set-up. */
  event('setup-changed', { change: Setup.partial() }),

  /** The events before this one were copied from another run, and forked at its event `step`. */
  event('run-forked', { from: z.string(), step: z.int(), edits: z.array(z.string()) }),

  event('turn-started', {
    ...counted.shape,
    /** This sub-agent begins with the system prompt, catalog and context of the thread that it runs in. */
    continues: z.literal(true).optional(),
  }),
  event('input-checked', { checks: z.array(Check) }),
  /** Closes the context pack. `memories` is null where retrieval is off, and `found` may be 0. */
  event('context-packed', { memories: counted.extend({ found: z.int() }).nullable() }),
  /** A context item that no step made: a message in mid-turn, a summary, or history from before a trace began. */
  event('context-added', {
    ...counted.shape,
    as: z.discriminatedUnion('kind', [
      z.object({ kind: z.enum(['user', 'note']) }),
      z.object({ kind: z.literal('model'), parts: z.array(ReplyPart) }),
      z.object({ kind: z.literal('observation'), call, name: z.string(), isError: z.boolean() }),
    ]),
  }),
  /** From here on, each item named by its `seq` is replaced, or dropped if `to` is null. A reply can only be dropped. */
  event('context-edited', { edits: z.array(z.object({ item: z.int(), to: counted.nullable() })) }),

  event('model-started', {
    estimatedInput: z.number(),
    /** What the turn's budgets leave for output. */
    maxOutputTokens: z.number().optional(),
    cheaper: z.literal(true).optional(),
    /** Tool use is off for this call, and the model is told so in this note. */
    closing: counted.optional(),
  }),
  event('model-replied', {
    ...attemptEnd,
    finish: z.enum(['stop', 'length', 'refusal']),
  }),
  event('model-failed', { ...attemptEnd, error: ModelError, retryInMs: z.number().optional() }),
  /** An iteration of which a trace holds the calls, but not the model call that asked for them. */
  event('calls-found', { parts: z.array(CallPart), tokens }),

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
  /** The tool's server asks something of the person. No timeout runs until it is answered. */
  event('call-asked', { call, request: ServerQuestion }),
  /** Answers the call's last request. The model call of a sampling request follows on the call's thread. */
  event('call-answered', { call, ...ServerAnswer.shape, by: z.string() }),
  event('call-reported', { call, notice: ServerNotice }),
  event('call-ended', {
    call,
    result: Content,
    failure: ToolFailure.optional(),
    /** No tool ran: this is what a recording holds for the same arguments. */
    recorded: z.literal(true).optional(),
    /** Who answered by hand, on a team server. */
    by: z.string().optional(),
    /** Keys to set in the built-in tools' state. */
    change: JsonObject.optional(),
    /** What a tool search found, best first. The thread is sent these once the result is observed. */
    found: z.array(z.string()).optional(),
    /** The kinds of fault that were injected. */
    faults: z.array(z.string()).optional(),
  }),
  event('call-observed', {
    call,
    outcome: Outcome,
    /** The trace does not mark this as an error, but its text reads like one. */
    errorGuessed: z.literal(true).optional(),
    /** Absent when the model was shown exactly the result, or the result with `around`. */
    content: Content.optional(),
    /** The texts before and after the whole result, such as a fence. The fold turns them into `content`. */
    around: z.tuple([z.string(), z.string()]).optional(),
    tokens,
    sha256: z.string(),
    checks: z.array(Check),
  }),

  event('output-checked', { checks: z.array(Check), claims: z.array(Claim) }),
  /** For a call's `approval` or `result`, the `reply` of a person who plays the model, or the debugger's next `step`. */
  event('turn-paused', { call: call.optional(), waitsFor: z.enum(['approval', 'result', 'reply', 'step']) }),
  event('turn-resumed', {}),
  /** `message` is the loop's own words, never the model's. */
  event('turn-stopped', { reason: StopReason, message: z.string().optional() }),
])
export type RunEvent = z.infer<typeof RunEvent>

export type EventOf<Type extends RunEvent['type']> = Extract<RunEvent, { type: Type }>

type Unstamped<Event> = Event extends unknown ? Omit<Event, 'seq' | 'at'> : never
/** An event before it has a place and a time. */
export type NewEvent = Unstamped<RunEvent>
