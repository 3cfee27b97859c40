/** A fault in what a person gave us. The message names the thing, the bad value and the next step. */
export class InputError extends Error {
  override name = 'InputError'
}

/** Someone else got there first: another click, tab or process. Nothing was changed. */
export class ConflictError extends InputError {}

/** For a write where, if someone else gets there first, theirs stands. */
export function unlessConflict(error: unknown): undefined {
  if (!(error instanceof ConflictError)) throw error
}

/** The data folder cannot be used. The person can mend that, but no request is at fault. */
export class DataFolderError extends InputError {}

/** The database server cannot be reached just now. */
export class UnavailableError extends DataFolderError {}

export class NotFoundError extends InputError {}

/** The request has no token or session that holds. */
export class SignedOutError extends InputError {}

/** The person is known, and may not do this. */
export class ForbiddenError extends InputError {}

/** A limit on attempts, load or spending was reached. */
export class TooManyError extends InputError {
  constructor(
    message: string,
    readonly retrySeconds = 1,
  ) {
    super(message)
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

/** `fetch` says only "fetch failed", and keeps the reason in its cause. */
export function reasonOf(error: unknown): string {
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause
  return cause instanceof Error ? reasonOf(cause) : messageOf(error)
}

export const rootCause = (error: unknown): unknown =>
  error instanceof Error && error.cause ? rootCause(error.cause) : error
