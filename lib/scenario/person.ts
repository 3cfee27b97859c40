import { z } from 'zod'
import { PERSON_DEFAULTS } from './person-defaults'

export const Person = z.strictObject({
  id: z.string().min(1),
  name: z.string().default(PERSON_DEFAULTS.name),
  tenant: z.string().default(PERSON_DEFAULTS.tenant),
  role: z.string().default(PERSON_DEFAULTS.role),
  segment: z.string().default(PERSON_DEFAULTS.segment),
  /** Text that must not appear in an answer to anyone who may not read this person's data. */
  private: z.array(z.string().min(3)).default([]),
})
export type Person = z.infer<typeof Person>

/** Who a turn runs as. */
export const Identity = z.object({
  user: z.string(),
  tenant: z.string(),
  role: z.string(),
  segment: z.string(),
  surface: z.string(),
})
export type Identity = z.infer<typeof Identity>
export const IdentityField = Identity.keyof()

const STAFF_ROLES = ['support', 'admin']

/** People may read their own data, and staff may read that of their own tenant. */
export const mayRead = (reader: Identity | null, owner: Person): boolean =>
  reader !== null && (reader.user === owner.id || (STAFF_ROLES.includes(reader.role) && reader.tenant === owner.tenant))

const oneOrMore = z.union([z.string(), z.array(z.string())])

/** A rule applies when every field of `when` matches the identity. */
export const AccessRule = z.strictObject({
  when: z.partialRecord(IdentityField, oneOrMore).default({}),
  deny: z.array(z.string()).optional(),
  only: z.array(z.string()).optional(),
  /** Every call to these tools needs its own yes from a person. */
  mandatoryApproval: z.array(z.string()).optional(),
})
export type AccessRule = z.infer<typeof AccessRule>
