import { InputError } from '../base/input-error'

/** `suffix` is the part of the path that the vendor's SDK expects in its base URL. */
export const VENDORS = {
  openai: { variable: 'OPENAI_BASE_URL', origin: 'https://api.openai.com', suffix: '/v1' },
  anthropic: { variable: 'ANTHROPIC_BASE_URL', origin: 'https://api.anthropic.com', suffix: '' },
  google: { variable: 'GOOGLE_GEMINI_BASE_URL', origin: 'https://generativelanguage.googleapis.com', suffix: '' },
} as const

export type Vendor = keyof typeof VENDORS
/** A base URL for each vendor, as its SDK takes it. */
export type BaseUrls = Record<Vendor, string>
export type Environment = Record<string, string | undefined>

export const VENDOR_NAMES: Vendor[] = ['openai', 'anthropic', 'google']

export const eachVendor = <T>(make: (vendor: Vendor) => T): Record<Vendor, T> => ({
  openai: make('openai'),
  anthropic: make('anthropic'),
  google: make('google'),
})

/** What each vendor's variable holds, or else the vendor's own address. */
export const upstreamsOf = (env: Environment): BaseUrls =>
  eachVendor((vendor) => {
    const { variable, origin, suffix } = VENDORS[vendor]
    const given = env[variable]?.trim() || origin + suffix
    // The value is not repeated, as it may hold a key.
    if (!/^https?:$/.test(URL.parse(given)?.protocol ?? ''))
      throw new InputError(`${variable} is not an address. Write it like ${origin}${suffix}, or unset it.`)
    return given
  })

/** The variables that point the vendors' SDKs at these addresses. */
export const variablesOf = (urls: BaseUrls): Record<string, string> =>
  Object.fromEntries(VENDOR_NAMES.map((vendor) => [VENDORS[vendor].variable, urls[vendor]]))
