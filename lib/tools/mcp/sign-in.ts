import { randomUUID } from 'node:crypto'
import type {
  OAuthClientProvider,
  OAuthDiscoveryState,
  StoredOAuthClientInformation,
  StoredOAuthTokens,
} from '@modelcontextprotocol/client'
import { InputError } from '../../base/input-error'
import type { UrlServer } from '../../scenario/tool'

interface Held {
  client?: StoredOAuthClientInformation
  tokens?: StoredOAuthTokens
  verifier?: string
  discovery?: OAuthDiscoveryState
}

export type SignIn = ReturnType<typeof createSignIn>

/** One server's OAuth state, in memory only. Without a redirect URL it uses the client's own credentials. */
export function createSignIn(
  oauth: UrlServer['oauth'],
  redirectUrl: string | undefined,
  onSecret: (value: string) => void,
) {
  let held: Held = {}
  let pending: URL | undefined
  const registered = oauth && { client_id: oauth.clientId, client_secret: oauth.clientSecret }

  const provider: OAuthClientProvider = {
    redirectUrl,
    sdkLogger: {},
    clientMetadata: {
      client_name: 'Turnscope',
      redirect_uris: redirectUrl ? [redirectUrl] : [],
      grant_types: redirectUrl ? ['authorization_code', 'refresh_token'] : ['client_credentials'],
      response_types: ['code'],
    },
    state: () => randomUUID(),
    clientInformation: () => held.client ?? registered,
    saveClientInformation(client) {
      held.client = client
      if (client.client_secret) onSecret(client.client_secret)
    },
    tokens: () => held.tokens,
    saveTokens(tokens) {
      held.tokens = tokens
      for (const token of [tokens.access_token, tokens.refresh_token, tokens.id_token]) if (token) onSecret(token)
    },
    redirectToAuthorization(url) {
      if (url.protocol !== 'http:' && url.protocol !== 'https:')
        throw new InputError(`its sign-in address is ${url.protocol}, not http or https`)
      pending = url
    },
    codeVerifier: () => held.verifier ?? '',
    saveCodeVerifier: (verifier) => void (held.verifier = verifier),
    discoveryState: () => held.discovery,
    saveDiscoveryState: (discovery) => void (held.discovery = discovery),
    invalidateCredentials: (scope) => void (held = scope === 'all' ? {} : { ...held, [scope]: undefined }),
    ...(!redirectUrl && {
      prepareTokenRequest: (scope) =>
        new URLSearchParams({ grant_type: 'client_credentials', ...(scope && { scope }) }),
    }),
  }

  return {
    provider,
    hasTokens: () => held.tokens !== undefined,
    authorizationUrl: () => pending?.href ?? null,
    abandon: () => void (pending = undefined),
    /** Whether a callback answers the sign-in that is waiting. It does so only once. */
    claim(query: URLSearchParams): boolean {
      if (!pending || query.get('state') !== pending.searchParams.get('state')) return false
      pending = undefined
      return true
    },
  }
}
