import type { DefinedTool } from '../../scenario/tool'
import { fill, isSignInName, referencesIn, toolReferences } from '../../tools/config/secret-references'
import { toolUses } from '../../tools/outside-uses'
import { requireConsent } from '../access'
import { type Granting, listedValue, refuse, refuseUnlisted } from './granting'
import type { AddressGrant } from './grants-schema'

/** Some servers decode a slash, or drop a `;` parameter, before they resolve dots. */
const CLIMBS = /(?:\/|%(?:25)?(?:2f|5c))(?:\.|%(?:25)?2e){2}(?:$|[/;%])/i

/** These decide where a request goes, or where it ends, whatever its address says. */
const ROUTING =
  /^(?:host|connection|upgrade|content-length|transfer-encoding|forwarded|x-forwarded-host|x-(?:original|rewrite)-ur[il])$/

/** Some servers read `_` in a header's name as `-`. */
const headerKey = (name: string): string => name.toLowerCase().replaceAll('_', '-')

const baseOf = (grant: AddressGrant): string => new URL(grant.url).pathname.replace(/\/+$/, '')

function covers(grant: AddressGrant, { origin, pathname }: URL): boolean {
  const base = baseOf(grant)
  if (origin !== new URL(grant.url).origin) return false
  return base === '' || (`${pathname}/`.startsWith(`${base}/`) && !CLIMBS.test(pathname))
}

/** The grants that cover a request, the widest first. */
function listedAddress(granting: Granting, url: URL, headers: string[]): AddressGrant[] {
  const listed = granting.grants.addresses.filter((grant) => covers(grant, url))
  const path = url.pathname.replaceAll('%7B', '{').replaceAll('%7D', '}')
  if (listed.length === 0) refuseUnlisted(granting, `The address ${url.origin}${path}`)
  const routing = headers.find((name) => ROUTING.test(headerKey(name)))
  if (routing) refuse(`On a team server, a request may not set the header "${routing}". Remove it.`)
  return listed.toSorted((a, b) => baseOf(a).length - baseOf(b).length)
}

/** The person's headers, with the admin's in place of any of the same name. */
export function grantedHeaders(granting: Granting, url: URL, own: Headers): Headers {
  const set = listedAddress(granting, url, [...own.keys()]).flatMap(({ headers }) => Object.entries(headers))
  const headers = new Headers([...own].filter(([name]) => !set.some(([key]) => headerKey(key) === headerKey(name))))
  for (const [name, value] of set)
    headers.set(
      name,
      fill(value, (variable) => listedValue(granting, variable)),
    )
  return headers
}

/** Someone else may have written a tool, so a person's own secrets go out only with their yes as well. */
export function requireTools(granting: Granting, tools: DefinedTool[]): void {
  for (const { answer } of tools)
    if (answer.kind === 'http') listedAddress(granting, new URL(answer.url), Object.keys(answer.headers))
  const withSecrets = tools.filter((tool) => toolReferences(tool).length > 0)
  requireConsent([...new Set(withSecrets.flatMap(toolUses))], granting.context.access)
}

/** An argument or a redirect may lead anywhere on its origin. */
export function isPersonalTool({ grants }: Granting, tool: DefinedTool): boolean {
  if (tool.answer.kind !== 'http') return false
  const { origin } = new URL(tool.answer.url)
  const near = grants.addresses.filter(({ url }) => new URL(url).origin === origin)
  return toolReferences(tool).length > 0 || near.some(({ headers }) => referencesIn(headers).some(isSignInName))
}
