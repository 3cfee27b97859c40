import * as client from 'openid-client'
import { z } from 'zod'
import { InputError, reasonOf } from '../../base/input-error'
import { proxiedFetch } from '../../net/proxy'
import type { Identity } from './sessions'
import { providerSettings } from './settings'
import { MAX_NAME, tidyName } from './team-schemas'

/** What the browser keeps between the start of a sign-in and its end, which may reach another process. */
export const Flow = z.object({ state: z.string(), nonce: z.string(), verifier: z.string() })
export type Flow = z.infer<typeof Flow>

const TIMEOUT_SECONDS = 10

/** Asked at each sign-in, which is rare, so a provider that was down or has changed needs no restart here. */
async function discoverProvider(): Promise<client.Configuration> {
  const settings = providerSettings()
  if (!settings) throw new InputError('This server has no sign-in provider. Ask an admin for an invitation link.')
  const { issuer, clientId, clientSecret } = settings
  // Basic is the method that the standard takes for granted.
  const authenticate: client.ClientAuth = (server, ...rest) => {
    const methods = server.token_endpoint_auth_methods_supported
    const withSecret =
      methods?.includes('client_secret_basic') === false ? client.ClientSecretPost : client.ClientSecretBasic
    return (clientSecret ? withSecret(clientSecret) : client.None())(server, ...rest)
  }
  return client
    .discovery(issuer, clientId, undefined, authenticate, {
      execute: issuer.protocol === 'http:' ? [client.allowInsecureRequests] : [],
      timeout: TIMEOUT_SECONDS,
      [client.customFetch]: (url, { body, ...init }) =>
        proxiedFetch(url, { ...init, body: body instanceof Uint8Array ? Buffer.from(body) : body }),
    })
    .catch((error: unknown) => {
      throw new InputError(`The sign-in provider at ${issuer.href} cannot be used: ${reasonOf(error)}.`)
    })
}

export async function beginSignIn(callback: string): Promise<{ url: string; flow: Flow }> {
  const flow = { state: client.randomState(), nonce: client.randomNonce(), verifier: client.randomPKCECodeVerifier() }
  const url = client.buildAuthorizationUrl(await discoverProvider(), {
    redirect_uri: callback,
    scope: 'openid profile email',
    state: flow.state,
    nonce: flow.nonce,
    code_challenge: await client.calculatePKCECodeChallenge(flow.verifier),
    code_challenge_method: 'S256',
  })
  return { url: url.href, flow }
}

const textOf = (claim: unknown, most: number) =>
  (typeof claim === 'string' && tidyName(claim.slice(0, most))) || undefined

/** `answer` is the callback's address, with the provider's query. The provider's own tokens are not kept. */
export async function finishSignIn(answer: URL, { state, nonce, verifier }: Flow): Promise<Identity> {
  const provider = await discoverProvider()
  const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier }
  const tokens = await client.authorizationCodeGrant(provider, answer, checks)
  const signed = tokens.claims()
  if (!signed) throw new Error('The provider sent no ID token.')
  const asks = !(signed.name && signed.email) && provider.serverMetadata().userinfo_endpoint
  const claims = { ...signed, ...(asks && (await client.fetchUserInfo(provider, tokens.access_token, signed.sub))) }
  // An admin tells people apart by their address, so one that the provider doubts is left out.
  const email = String(claims.email_verified) === 'false' ? undefined : textOf(claims.email, 254)
  const name = [claims.name, claims.preferred_username, email, signed.sub].map((claim) => textOf(claim, MAX_NAME))
  return { issuer: signed.iss, subject: signed.sub, name: name.find(Boolean) ?? 'Unnamed', email }
}
