import { z } from 'zod'
import { DEFAULT_POLICY } from '../policies/policy'
import { splitModelName } from './model'
import { ModelChoice } from './model-schema'
import { Person, AccessRule } from './person'
import { SampleData } from './sample-data'
import { Script } from './script'
import { DefinedTool, Fault, McpServer, ObservationPolicy, Seconds, ToolOverride } from './tool'
import { MOST_FOUND } from './deferral'

const on = z.boolean().default(true)

export const Switches = z.strictObject({
  inputSize: on,
  injection: on,
  allowlist: on,
  identity: on,
  schema: on,
  repeat: on,
  approval: on,
  toolScope: on,
  secrets: on,
  untrusted: on,
  personalData: z.boolean().default(false),
  leaks: on,
  grounding: on,
})
export type Switches = z.infer<typeof Switches>

const orNone = <T extends z.ZodType>(limit: T, words: string) =>
  z.union([limit, z.literal('none')], { error: `expected ${words} or "none"` })

export const Caps = z.strictObject({
  iterations: orNone(z.int().positive(), 'a whole number above 0').default(8),
  /** `auto` is no cap, unless the model has no price and the cost cap therefore cannot apply. */
  tokens: orNone(z.union([z.int().positive(), z.literal('auto')]), 'a whole number above 0, "auto"').default('auto'),
  costUsd: orNone(z.number().positive(), 'a number above 0').default(1),
  seconds: orNone(Seconds, 'a number from above 0 to 1,000,000').default(300),
})
export type Caps = z.infer<typeof Caps>

const Model = z.preprocess((value) => (typeof value === 'string' ? splitModelName(value) : value), ModelChoice)

const Defer = z.union(
  [
    z.boolean(),
    z.strictObject({ keep: z.array(z.string()).optional(), limit: z.int().min(1).max(MOST_FOUND).optional() }),
  ],
  { error: `expected true, false, or keep (a list of tools) and limit (1 to ${MOST_FOUND})` },
)

export const Scenario = z.strictObject({
  version: z.literal(1, 'expected 1; a later version needs a newer Turnscope').default(1),
  name: z.string().min(1).default('Untitled'),
  description: z.string().default(''),
  system: z.string().default(''),
  samples: z.array(z.string()).default([]),

  model: Model.prefault('scripted'),
  /** Takes over once this share of the turn's token or cost budget is spent. */
  cheaper: z.strictObject({ model: Model, afterShare: z.number().min(0).max(1).default(0.5) }).optional(),
  script: Script.default([]),

  people: z.array(Person).default([]),
  /** The id of the signed-in person. */
  user: z.string().min(1).optional(),
  /** On a team server, `user` and that person's role and tenant come from whoever is signed in. */
  identity: z.literal('sign-in').optional(),
  surface: z.string().default('chat'),
  allow: z.array(z.string()).optional(),
  policy: z.array(AccessRule).default([]),

  builtins: z.array(z.string()).default([]),
  tools: z.array(DefinedTool).default([]),
  servers: z.record(z.string(), McpServer).default({}),
  /** The servers whose instructions are kept from the model. */
  instructions: z.strictObject({ off: z.array(z.string()) }).optional(),
  overrides: z.record(z.string(), ToolOverride).default({}),
  /** The model is sent a search tool in place of the catalog, and then what it finds. */
  defer: Defer.optional(),
  /** Every tool with an argument of one of these names is personal, and receives the user id there. */
  identityArgs: z.array(z.string()).default([]),
  /** The lint rules that are turned off. */
  lint: z.strictObject({ off: z.array(z.string()) }).optional(),
  data: SampleData.prefault({}),
  /** How many of the person's memories may be retrieved into the context pack. */
  retrieve: z.int().nonnegative().default(0),
  faults: z.array(Fault).default([]),

  caps: Caps.prefault({}),
  checks: Switches.prefault({}),
  maxInputTokens: z.int().positive().default(25_000),
  maxEqualFailures: z.int().positive().default(2),
  maxAgentDepth: z.int().positive().max(10).default(2),
  /** For every tool that has none of its own in `overrides`. */
  observations: ObservationPolicy.default(DEFAULT_POLICY),
})
export type Scenario = z.infer<typeof Scenario>
