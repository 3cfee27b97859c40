import { homePath } from '../../engine/home'
import { isBehindTls, providerSettings, publicUrl, readPublicUrl, trustedProxies } from '../../engine/team/settings'
import { ADDRESS_HEADER, clientAddress } from '../../http/team/client-address'
import { TEAM_COOKIE } from '../../http/team/cookies'
import { listen } from '../../net/listen'
import { withTeam } from '../team/flags'
import { note } from '../terminal/printed'
import { DEFAULT_PORT } from './app-link'
import { startApp } from './start-app'

interface TeamFlags {
  port?: number
  host?: string
  publicUrl?: string
}

/**
 * Prints the address that this process listens on. Unlike a lone user's server it joins no other and leaves no note in the
 * data folder, so any number can start.
 */
export async function serveTeam(flags: TeamFlags): Promise<void> {
  process.env.TURNSCOPE_TEAM = '1'
  if (flags.publicUrl !== undefined) process.env.TURNSCOPE_PUBLIC_URL = readPublicUrl(flags.publicUrl)
  const site = publicUrl()
  const proxies = trustedProxies()
  const provider = providerSettings()

  // A database that cannot be used is named here, before anything listens.
  const hasAdmin = await withTeam((team) => team.people.hasAdmin())
  const listening = await listen(flags.host || '127.0.0.1', flags.port ?? DEFAULT_PORT)
  const origin = site ?? listening.origin
  await startApp(homePath(), listening, (app) => (request, response) => {
    request.headers[ADDRESS_HEADER] = clientAddress(request, proxies)
    if (!/^\/(api|v1|_next)\//.test(request.url ?? '')) response.setHeader('set-cookie', TEAM_COOKIE)
    app(request, response)
  })
  await withTeam((team) => team.server.setAddress(origin))

  if (!isBehindTls() && (site || !listening.loopback))
    note(
      'Warning: over plain HTTP, whoever can read the traffic can sign in as anyone. Put TLS in front, and give its address as --public-url.',
    )
  note(`Turnscope is serving a team at ${origin}. Ctrl+C stops it.`)
  if (provider)
    note(`People sign in at ${provider.issuer.href}, which must allow the redirect ${origin}/api/sign-in/callback`)
  if (!hasAdmin)
    note(
      'There is no admin yet. To become one, run this with the same TURNSCOPE_ variables, and open the link that it prints:\n  turnscope invite --role admin --project default',
    )
  console.log(listening.origin)
}
