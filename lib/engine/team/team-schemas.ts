import { z } from 'zod'
import { Role } from './caller'
import { Named } from './project-schemas'

export const MAX_NAME = 100

/** Controls, the marks that reorder or hide text, and halves of a character. Joiners stay, since scripts and emoji need them. */
const UNSEEN = /[\p{Cc}\p{Cs}\u200b\u202a-\u202e\u2060\u2066-\u2069]/gu

export const tidyName = (text: string): string => text.replace(UNSEEN, ' ').replace(/\s+/g, ' ').trim().normalize()

export const Name = z.string().overwrite(tidyName).min(1, 'expected a name').max(MAX_NAME)
export const Id = z.string().regex(/^\w{1,64}$/, 'expected an id')

export const ProjectRole = Role.exclude(['admin'])
export const Person = Named.extend({ email: z.string().optional() })
export const Project = Named

export const Me = z.object({
  team: z.boolean(),
  provider: z.string().nullable().describe('The host name of the OpenID Connect provider.'),
  person: Person.nullable(),
  project: Project.nullable(),
  role: Role.nullable(),
  projects: z.array(Project.extend({ role: Role })),
})
export type Me = z.infer<typeof Me>

export const ListedPerson = Person.extend({
  admin: z.boolean(),
  via: z.enum(['provider', 'link', 'command']),
  createdAt: z.number(),
  memberships: z.array(z.object({ project: z.string(), role: ProjectRole })),
})
export type ListedPerson = z.infer<typeof ListedPerson>

export const ListedToken = z.object({
  id: z.string(),
  name: z.string(),
  role: Role,
  person: Person,
  project: Project,
  ingest: z.boolean(),
  createdAt: z.number(),
})
export type ListedToken = z.infer<typeof ListedToken>

/** What a link gives: a role in a project, or a way back in for a person. */
export const Offer = z.object({ project: Project.nullable(), role: Role.nullable(), person: Person.nullable() })
export type Offer = z.infer<typeof Offer>

export const ListedInvitation = Offer.extend({
  id: z.string(),
  uses: z.number(),
  used: z.number(),
  createdAt: z.number(),
  expiresAt: z.number(),
})
export type ListedInvitation = z.infer<typeof ListedInvitation>

export const MAX_USES = 10_000
export const MAX_DAYS = 365
export const LinkTerms = z.object({
  uses: z.int().min(1).max(MAX_USES).default(1),
  days: z.number().positive().max(MAX_DAYS).default(7),
})
export type LinkTerms = z.infer<typeof LinkTerms>

export const Link = z.object({ id: z.string(), link: z.string(), expiresAt: z.number() })
export type Link = z.infer<typeof Link>
