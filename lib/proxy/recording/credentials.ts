import type { ModelRequest } from '../send'

const SECRET_NAME = /(?:auth|authorization|key|token|secret|password|cookie|credentials?|signature|^sig|^code)$/i
/** Named like a secret, and none. */
const PLAIN_NAME = /idempotency|cache-key/i

const isSecret = ([name]: [string, string]) => SECRET_NAME.test(name) && !PLAIN_NAME.test(name)

/** The secrets that a request carries in its headers and its address, to be removed from all that is stored. */
export function keysOf({ headers, url }: Pick<ModelRequest, 'headers' | 'url'>): string[] {
  const values = [...headers, ...url.searchParams].filter(isSecret).map(([, value]) => value)
  return [...values.map((value) => value.replace(/^(?:bearer|basic|token) +/i, '')), url.password].filter(Boolean)
}

/** Without its login and query, either of which may be a key. */
export const storedUrlOf = ({ origin, pathname }: URL): string => origin + pathname
