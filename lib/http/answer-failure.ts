import {
  ConflictError,
  ForbiddenError,
  InputError,
  NotFoundError,
  SignedOutError,
  TooManyError,
  UnavailableError,
} from '../base/input-error'
import { ConsentError, MissingKeyError } from '../engine/access'
import { logFailure } from '../engine/log-failure'
import { isTeam } from '../engine/team/settings'

/** The status of a refusal, and the headers that go with it. */
export function refusalOf(error: InputError): { status: number; headers?: Record<string, string> } {
  if (error instanceof SignedOutError) return { status: 401, headers: { 'www-authenticate': 'Bearer' } }
  if (error instanceof ForbiddenError) return { status: 403 }
  if (error instanceof NotFoundError) return { status: 404 }
  if (error instanceof ConflictError) return { status: 409 }
  if (error instanceof ConsentError) return { status: 428 }
  if (error instanceof TooManyError) return { status: 429, headers: { 'retry-after': String(error.retrySeconds) } }
  if (error instanceof UnavailableError) return { status: 503, headers: { 'retry-after': '2' } }
  return { status: 400 }
}

export function answerFailure(error: unknown): Response {
  if (!(error instanceof InputError))
    return Response.json({ error: `Turnscope failed: ${logFailure(error)}` }, { status: 500 })
  if (error instanceof UnavailableError && isTeam()) {
    // The database's address is for the operator, and this may be anyone.
    logFailure(error.message)
    return Response.json({ error: 'The database cannot be reached just now. Try again in a moment.' }, refusalOf(error))
  }
  const uses = error instanceof ConsentError ? error.uses : undefined
  const needsKey = error instanceof MissingKeyError || undefined
  return Response.json({ error: error.message, uses, needsKey }, refusalOf(error))
}
