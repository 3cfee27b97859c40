import { generateKeyPairSync } from 'node:crypto'
import Provider from 'oidc-provider'
import { listen } from '../../net/listen'
import { browserOf } from './browser.test-support'

const CLIENT = { client_id: 'turnscope', client_secret: 'a secret with + and %' }
const LOGIN_PAGE =
  '<!doctype html><title>Provider</title><form><label>Account <input name="account"></label><button>Sign in</button></form>'

/** A real OpenID Connect provider on loopback. `accounts` has the claims of each subject, and any other is refused. */
export async function startProvider(site, accounts) {
  const { server, origin } = await listen('127.0.0.1', 0)
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 })
  const provider = new Provider(origin, {
    clients: [{ ...CLIENT, redirect_uris: [`${site}/api/sign-in/callback`] }],
    jwks: { keys: [privateKey.export({ format: 'jwk' })] },
    cookies: { keys: ['for tests'] },
    claims: { profile: ['name'], email: ['email', 'email_verified'] },
    features: { devInteractions: { enabled: false } },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
  })
  async function interact(request, response) {
    const accountId = new URL(request.url, origin).searchParams.get('account')
    if (!accountId) return response.setHeader('content-type', 'text/html').end(LOGIN_PAGE)
    if (!accounts[accountId]) return provider.interactionFinished(request, response, { error: 'access_denied' })
    const grant = new provider.Grant({ accountId, clientId: CLIENT.client_id })
    grant.addOIDCScope('openid profile email')
    await provider.interactionFinished(request, response, {
      login: { accountId },
      consent: { grantId: await grant.save() },
    })
  }
  const answer = provider.callback()
  server.on(
    'request',
    (request, response) => void (request.url.startsWith('/interaction/') ? interact : answer)(request, response),
  )

  return {
    env: {
      TURNSCOPE_OIDC_ISSUER: origin,
      TURNSCOPE_OIDC_CLIENT_ID: CLIENT.client_id,
      TURNSCOPE_OIDC_CLIENT_SECRET: CLIENT.client_secret,
    },
    /** Signs in as a person would, and gives the path and query to which the provider sends them back. */
    async signIn(url, account) {
      const browser = browserOf(origin)
      const follow = async (address) => (await browser.raw(`GET ${address}`)).headers.get('location')
      return (await follow(await follow(`${await follow(url)}?account=${account}`))).slice(site.length)
    },
    close: () => server.close().closeAllConnections(),
  }
}
