import stripJsonComments from 'strip-json-comments'
import type { JsonObject } from '../../base/content'
import { InputError } from '../../base/input-error'
import { objectOf, parsed, stringOf } from '../../import/json'
import { VENDOR_NAMES, type Vendor } from '../vendors'
import { ask, type Client, type Recipe } from './recipe'

/** OpenCode's base URLs end in the API's version, which the vendors' own SDKs add themselves. */
const VERSIONS: Record<Vendor, string> = { openai: '', anthropic: '/v1', google: '/v1beta' }

async function addressOf({ env, urls, through }: Client, id: string, provider: JsonObject) {
  const vendor = VENDOR_NAMES.find((name) => id === name || provider.npm === `@ai-sdk/${name}`) ?? 'openai'
  const held = id === 'anthropic' && /\/v1\/?$/.test(env.ANTHROPIC_BASE_URL ?? '') ? env.ANTHROPIC_BASE_URL : undefined
  const named = stringOf(objectOf(provider.options).baseURL) || held
  // OpenCode fills in a `${NAME}` later, from variables of its own.
  if (named) return named.includes('${') ? undefined : through(vendor, named)
  return id === vendor ? urls[vendor] + VERSIONS[vendor] : undefined
}

/** Each vendor, and each provider whose address is in OpenCode's settings, is given an address of the proxy. */
export const opencode: Recipe = {
  names: ['opencode', 'opencode-ai'],
  varies: ['date', 'id', String.raw`Platform: \w+`],
  async supply(client) {
    const settings = parsed((await ask(client, 'debug', 'config')).stdout)
    if (!settings)
      throw new InputError('OpenCode did not give its settings. Run `opencode debug config` to see what is wrong.')
    const providers = objectOf(objectOf(settings).provider)
    const given = client.env.OPENCODE_CONFIG_CONTENT ?? ''
    const inline = objectOf(parsed(stripJsonComments(given, { trailingCommas: true })))
    const provider = { ...objectOf(inline.provider) }
    const env: Client['env'] = {}
    for (const id of new Set([...VENDOR_NAMES, ...Object.keys(providers)])) {
      const baseURL = await addressOf(client, id, objectOf(providers[id]))
      const own = objectOf(provider[id])
      // To list a provider is to offer its models, so one that has a variable is left to that.
      if (!providers[id] && id !== 'google') env[`${id.toUpperCase()}_BASE_URL`] = baseURL
      else if (baseURL) provider[id] = { ...own, options: { ...objectOf(own.options), baseURL } }
    }
    return { env: { ...env, OPENCODE_CONFIG_CONTENT: JSON.stringify({ ...inline, provider }) } }
  },
}
