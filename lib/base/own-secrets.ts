/** The variables that open Turnscope or its data. No program that it starts is given them, and no run keeps them. */
export const OWN_SECRETS = ['TURNSCOPE_TOKEN', 'TURNSCOPE_DATABASE_URL', 'TURNSCOPE_OIDC_CLIENT_SECRET']

export const withoutOwnSecrets = (
  environment: Record<string, string | undefined>,
): Record<string, string | undefined> =>
  Object.fromEntries(Object.entries(environment).filter(([name]) => !OWN_SECRETS.includes(name)))
