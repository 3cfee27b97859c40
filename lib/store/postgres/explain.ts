import { DataFolderError, InputError, reasonOf, UnavailableError } from '../../base/input-error'
import { NewerSchemaError } from './database'

const CHECK_ADDRESS = 'Check the host and port in TURNSCOPE_DATABASE_URL, and that PostgreSQL is running.'
/** Node's own codes, and PostgreSQL's for a server that is starting, stopping or out of connections. */
const UNREACHABLE = /^(E[A-Z_]+|08...|57P0.|53300)$/
const LOST = /^(Connection terminated|timeout exceeded|timeout expired|Client has encountered a connection error)/

/** By PostgreSQL's error code. */
const ADVICE: [RegExp, string][] = [
  [/^28/, 'Check the user and password in TURNSCOPE_DATABASE_URL.'],
  [/^3D000/, 'Make that database first, with createdb, or name another in TURNSCOPE_DATABASE_URL.'],
  [/^42501|^3F000/, 'Make that user the owner of the database and of its turnscope schemas.'],
  [/^25006/, 'Name the primary server in TURNSCOPE_DATABASE_URL, and not a standby.'],
  [/^53100/, 'What was stored is safe. Free some space on its disk and try again.'],
]

/** The driver's words for a server that wants a password when the address has none. */
const NO_PASSWORD = /client password must be a string/

const codeOf = (error: unknown) => (error instanceof Error && 'code' in error ? String(error.code) : '')

export const isUnreachable = (error: unknown): boolean => UNREACHABLE.test(codeOf(error)) || LOST.test(reasonOf(error))

const adviceFor = (error: unknown) => ADVICE.find(([sign]) => sign.test(codeOf(error)))?.[1]

/** `place` names the database, without its password. */
export function errorInUse(place: string, error: unknown): unknown {
  if (error instanceof InputError) return error
  const message = `Cannot use the database ${place}: ${reasonOf(error)}.`
  if (isUnreachable(error)) return new UnavailableError(`${message} Try again in a moment.`, { cause: error })
  const advice = adviceFor(error)
  return advice ? new Error(`${message} ${advice}`, { cause: error }) : error
}

export function errorAtOpening(place: string, error: unknown): Error {
  const cause = error instanceof Error && error.cause ? error.cause : error
  const advice =
    cause instanceof NewerSchemaError
      ? 'Upgrade this Turnscope.'
      : (adviceFor(cause) ?? (isUnreachable(cause) ? CHECK_ADDRESS : 'Check TURNSCOPE_DATABASE_URL.'))
  const reason = NO_PASSWORD.test(reasonOf(cause)) ? 'it needs a password' : reasonOf(cause)
  const Failure = isUnreachable(cause) ? UnavailableError : DataFolderError
  return new Failure(`Cannot open the database ${place}: ${reason}. Nothing was changed. ${advice}`)
}
