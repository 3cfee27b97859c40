import { z } from 'zod'

export const Role = z.enum(['admin', 'member', 'learner'])
export type Role = z.infer<typeof Role>

/** Who a request to a team server comes from, and the project that it is in. */
export interface Caller {
  person: { id: string; name: string; email?: string }
  project: { id: string; name: string }
  role: Role
}

/** For what only a team server offers. */
export function callerOf({ caller }: { caller?: Caller }): Caller {
  if (!caller) throw new Error('Only a request to a team server has a caller.')
  return caller
}

export const isOpenTo = (person: string, { owner }: { owner: string }): boolean => owner === '' || owner === person

/** What no person made, such as a run that was moved here, is the project's, and any member may delete it. */
export const mayDelete = ({ person, role }: Caller, owner: string): boolean =>
  role === 'admin' || isOpenTo(person.id, { owner })

/** A person can choose their name, and so it never tells who they are. */
export const userOf = ({ person }: Caller): string => person.email ?? person.id

/** Who approved or answered, for the audit trail. */
export const operatorOf = (
  { caller }: { caller?: Caller },
  { user = 'someone' }: { user?: string },
  via: string,
): string => `${caller ? `${caller.person.name} (${userOf(caller)})` : user} via ${via}`

/** Whose the things are that a request makes. Empty is nobody's. */
export const ownerOf = ({ caller }: { caller?: Caller }): string => caller?.person.id ?? ''
