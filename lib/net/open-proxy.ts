import { type Dispatcher, EnvHttpProxyAgent } from 'undici'
import { InputError, messageOf, rootCause } from '../base/input-error'

export interface Proxy {
  agent: Dispatcher
  /** Names the proxy in a failure of its own, which would otherwise be taken for that of the address behind it. */
  explain: (error: unknown) => unknown
}

export function openProxy(name: string, given: string, noProxy: string): Proxy {
  // As curl does, this takes `host:port` for an HTTP proxy. No message repeats the value, which may hold a password.
  const url = URL.parse(given.includes('://') ? given : `http://${given}`)
  if (!url || !/^(?:https?|socks5):$/.test(url.protocol))
    throw new InputError(`${name} is not the address of a proxy. Write it as http://HOST:PORT, or unset it.`)
  // Many proxies tunnel only to port 443, so plain HTTP is forwarded. Callers keep their own time.
  const options = { proxyTunnel: false, headersTimeout: 0, bodyTimeout: 0 }
  return {
    agent: new EnvHttpProxyAgent({ httpProxy: url.href, httpsProxy: url.href, noProxy, ...options }),
    explain(error) {
      const said = messageOf(rootCause(error))
      const isOwn = /proxy/i.test(said) || said.includes(url.hostname) || said.endsWith(`:${url.port}`)
      return isOwn ? new Error(`the proxy in ${name} did not pass it on: ${said}`) : error
    },
  }
}
