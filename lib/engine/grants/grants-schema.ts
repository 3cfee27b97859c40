import { z } from 'zod'
import { HttpUrl, ModelChoice, ProviderId, Tariff } from '../../scenario/model-schema'
import { McpServer } from '../../scenario/tool'

const MOST_LISTED = 200
const list = <Item extends z.ZodType>(item: Item) => z.array(item).max(MOST_LISTED).default([])

const Variable = z.string().trim().min(1)

/** In place of a model's id: every model at that address, for people who bring their own key. */
export const ANY_MODEL = '*'

export const ModelGrant = z.strictObject({
  provider: ProviderId.exclude(['scripted', 'human']),
  id: z.string().trim().min(1),
  baseUrl: HttpUrl.optional(),
  /** The server's variable that holds the key to lend. */
  keyVariable: Variable.optional(),
  /** What the budget is charged, in place of the price list's figure. */
  price: Tariff.optional(),
})
export type ModelGrant = z.infer<typeof ModelGrant>

export const ServerGrant = z.strictObject({
  name: z.string().trim().min(1),
  server: McpServer,
  /** Those of its `${NAME}` that the server's environment fills. Each person brings the others. */
  variables: list(Variable),
  /** Where its OAuth sign-in takes place, if not at its own origin. */
  signInAt: list(HttpUrl),
  /** The arguments by which its tools learn whom they act for. Each must be the person who is signed in. */
  identityArgs: list(z.string().trim().min(1)),
})
export type ServerGrant = z.infer<typeof ServerGrant>

export const AddressGrant = z.strictObject({
  /** It covers every path below it. */
  url: HttpUrl,
  /** Set on each request, with `${NAME}` filled from the server's environment. */
  headers: z.record(z.string().regex(/^[\w-]+$/, 'expected the name of a header'), z.string()).default({}),
})
export type AddressGrant = z.infer<typeof AddressGrant>

/** All that a team server does outside itself for one project. */
export const Grants = z.strictObject({
  /** US dollars that each person may spend on lent keys in a day. */
  dailyUsd: z.number().min(0).max(100_000).default(1),
  models: list(ModelGrant),
  servers: list(ServerGrant),
  addresses: list(AddressGrant),
})
export type Grants = z.infer<typeof Grants>

export const GrantsEdit = z.strictObject({ grants: Grants, version: z.int().nonnegative() })
export type GrantsEdit = z.infer<typeof GrantsEdit>

export const SavedGrants = z.object({
  ...GrantsEdit.shape,
  /** The variables that are named, and have no value on the server. */
  unset: z.array(z.string()),
})
export type SavedGrants = z.infer<typeof SavedGrants>

/** `heldUsd` is reserved for calls under way, or for calls that never reported what they cost. */
const Used = z.object({ spentUsd: z.number(), heldUsd: z.number() })

export const DaySpend = Used.extend({ person: z.string(), day: z.string(), calls: z.int() })

export const Budget = Used.extend({ dailyUsd: z.number(), leftUsd: z.number(), renewsAt: z.number() })
export type Budget = z.infer<typeof Budget>

/** The grants as one person may see them. */
export const Offer = z.object({
  models: z.array(z.object({ choice: ModelChoice, lent: z.boolean() })),
  servers: z.array(z.object({ name: z.string(), server: McpServer })),
  addresses: z.array(z.string()),
  /** Null where no key is lent. */
  budget: Budget.nullable(),
})
export type Offer = z.infer<typeof Offer>
