import type { Presented } from '../../engine/team/identify'
import { PREFIXES } from '../../engine/team/secrets'
import { publicUrl } from '../../engine/team/settings'
import { bearerOf } from '../has-token'
import { readCookie } from './cookies'

/** A browser also sends a cookie with what a sibling site's page asks for, or a link there leads to. It does not count then. */
export function sessionOf({ headers }: Request): string | undefined {
  const secret = headers.get('sec-fetch-site')?.endsWith('-site') ? undefined : readCookie(headers, 'session')
  return secret?.startsWith(PREFIXES.token) ? undefined : secret
}

/** A bearer token that is not a project's, such as one that the browser kept from a lone user's server, is ignored. */
export function presentedBy(request: Request): Presented {
  const bearer = bearerOf(request)
  return {
    secret: bearer.startsWith(PREFIXES.token) ? bearer : sessionOf(request),
    project: request.headers.get('turnscope-project') || undefined,
    person: request.headers.get('turnscope-person') || undefined,
  }
}

/** Where links lead. A request's own `Host` has passed the origin check. */
export const originOf = ({ headers }: Request): string => publicUrl() ?? `http://${headers.get('host')}`
