import {
  ConflictError,
  DataFolderError,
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
function refusalOf(error: InputError): { status: number; headers?: Record<string, string> } {
  if (error instanceof SignedOutError) return { status: 401, headers: { 'www-authenticate': 'Bearer' } }
  if (error instanceof ForbiddenError) return { status: 403 }
  if (error instanceof NotFoundError) return { status: 404 }
  if (error instanceof ConflictError) return { status: 409 }
  if (error instanceof ConsentError) return { status: 428 }
  if (error instanceof TooManyError) return { status: 429, headers: { 'retry-after': String(error.retrySeconds) } }
  if (error instanceof DataFolderError) return { status: 503, headers: { 'retry-after': '2' } }
  return { status: 400 }
}

/** A database's address or folder is for the operator, and on a team server this may be anyone. */
function publicMessage(error: InputError): string {
  if (!(error instanceof DataFolderError) || !isTeam()) return error.message
  logFailure(error.message)
  return error instanceof UnavailableError
    ? 'The database cannot be reached just now. Try again in a moment.'
    : 'The server cannot use its database, perhaps because its disk is full. What was stored is safe. Tell an admin.'
}

export const failureOf = (error: unknown): ReturnType<typeof refusalOf> & { message: string } =>
  error instanceof InputError
    ? { ...refusalOf(error), message: publicMessage(error) }
    : { status: 500, message: `Turnscope failed: ${logFailure(error)}` }

export function answerFailure(error: unknown): Response {
  const { message, ...init } = failureOf(error)
  const uses = error instanceof ConsentError ? error.uses : undefined
  const needsKey = error instanceof MissingKeyError || undefined
  return Response.json({ error: message, uses, needsKey }, init)
}
