import { InputError } from '../../base/input-error'

/** The server that `TURNSCOPE_SERVER` names. `address` has no slash at its end. */
export interface ServerSettings {
  address: string
  token: string
}

export const hasServer = (): boolean => Boolean(process.env.TURNSCOPE_SERVER?.trim())

export function serverSettings(): ServerSettings {
  const url = URL.parse(process.env.TURNSCOPE_SERVER?.trim() ?? '')
  // The value is not quoted, since it may hold a token.
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password)
    throw new InputError(
      'TURNSCOPE_SERVER must be an address with no login in it, such as https://turnscope.example.com',
    )
  const token = process.env.TURNSCOPE_TOKEN?.trim() ?? ''
  if (!/^[!-~]+$/.test(token))
    throw new InputError(
      `TURNSCOPE_SERVER is set, so TURNSCOPE_TOKEN must be a token of ${url.origin}, with no spaces.`,
    )
  return { address: url.origin + url.pathname.replace(/\/+$/, ''), token }
}
