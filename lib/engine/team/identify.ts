import { ForbiddenError, NotFoundError, SignedOutError } from '../../base/input-error'
import type { Credential } from '../../store/team/credentials'
import type { Place } from '../../store/team/projects'
import type { TeamStore } from '../../store/team/team-store'
import { type Caller, Role } from './caller'
import { digestOf } from './secrets'
import { providerSettings } from './settings'
import type { Me } from './team-schemas'

/** What a request shows: a session's or a token's secret, and the id of the project that it names. */
export interface Presented {
  secret?: string
  project?: string
  /** The id of the person whom a page takes to be signed in. */
  person?: string
  /** The request sends OTLP, so a token that can do only that is enough. */
  ingest?: boolean
}

export interface Visitor {
  credential: Credential
  person: Caller['person']
  /** For a token, only its own project. */
  places: Place[]
}

export const isBelow = (role: Role, other: Role): boolean => Role.options.indexOf(role) > Role.options.indexOf(other)

/** It is read anew for each request, so whatever is revoked stops at once in every process. */
export async function identify(team: TeamStore, { secret, ingest }: Presented): Promise<Visitor | undefined> {
  const credential = secret ? await team.credentials.find(digestOf(secret)) : undefined
  if (!credential || (credential.ingest && !ingest)) return undefined
  const { person: id, personName: name, email, project, role } = credential
  const person = { id, name, ...(email && { email }) }
  const places = await team.projects.placesOf(id)
  if (!role) return { credential, person, places }
  const place = places.find((each) => each.id === project)
  return place && { credential, person, places: [isBelow(role, place.role) ? { ...place, role } : place] }
}

const placeOf = ({ places }: Visitor, named?: string) => (named ? places.find(({ id }) => id === named) : places[0])

export interface Authenticated {
  caller: Caller
  /** When this was found to hold. */
  checked: { revocations: number; at: number }
}

/** Who asks, in which project and in what role. */
export async function authenticate(team: TeamStore, presented: Presented): Promise<Authenticated> {
  const visitor = await identify(team, presented)
  if (!visitor) throw new SignedOutError('Sign in, or send a project’s token as a bearer token.')
  if (presented.person && presented.person !== visitor.person.id)
    throw new SignedOutError('Someone else has signed in in this browser. Reload the page.')
  if (visitor.places.length === 0) throw new ForbiddenError('You are in no project yet. Ask an admin to add you.')
  const place = placeOf(visitor, presented.project)
  if (!place) throw new NotFoundError('You are in no such project.')
  const { role, ...project } = place
  const { revocations } = visitor.credential
  return { caller: { person: visitor.person, project, role }, checked: { revocations, at: Date.now() } }
}

export function describeVisitor(visitor: Visitor | undefined, named?: string): Me {
  const place = visitor && placeOf(visitor, named)
  return {
    team: true,
    provider: providerSettings()?.issuer.hostname ?? null,
    person: visitor?.person ?? null,
    project: place ? { id: place.id, name: place.name } : null,
    role: place?.role ?? null,
    projects: visitor?.places ?? [],
  }
}
