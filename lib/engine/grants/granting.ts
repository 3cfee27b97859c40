import { ForbiddenError } from '../../base/input-error'
import { SIGN_IN_NAMES } from '../../tools/config/secret-references'
import { fromEnvironment } from '../access'
import type { RequestContext } from '../engine'
import { type Caller, userOf } from '../team/caller'
import type { Grants } from './grants-schema'

/** One request, under its project's grants. */
export interface Granting {
  context: RequestContext
  caller: Caller
  grants: Grants
}

export function refuse(message: string): never {
  throw new ForbiddenError(message)
}

export function refuseUnlisted({ caller }: Granting, what: string): never {
  const advice = caller.role === 'admin' ? "Add it to the project's grants first." : 'Ask an admin to list it.'
  return refuse(`${what} is not listed for the project "${caller.project.name}". ${advice}`)
}

/** The only read of the server's environment for a person, so that their request's redactor knows every value. */
export function serverVariable({ context }: Granting, name: string): string | undefined {
  const value = fromEnvironment(name)
  if (value) context.serverSecrets.add(value)
  return value
}

/** The value of a `${NAME}` that an admin wrote. */
export function listedValue(granting: Granting, name: string): string {
  if (name === SIGN_IN_NAMES.user) return userOf(granting.caller)
  if (name === SIGN_IN_NAMES.role) return granting.caller.role
  return serverVariable(granting, name) ?? refuse(`The server's variable ${name} has no value. Tell an admin.`)
}
