import { type ModelChoice, usesResponses } from '../../scenario/model'

export type Named = Pick<ModelChoice, 'provider' | 'id'>

/** Models that share a tokenizer and a way of writing out a request. */
export type Family =
  | `${'chat' | 'responses'}-gpt-${4 | 5}`
  | 'claude-4'
  | 'claude-4.7'
  | 'gemini-2.0'
  | 'gemini-2.5'
  | 'plain'

export interface ModelLine {
  vendor: 'openai' | 'anthropic' | 'google' | null
  /** Such as `sonnet`. Empty for other vendors. */
  name: string
  /** Such as 4.5. A model whose id does not say is taken to be the newest. */
  version: number
}

const versionOf = (word: string) => new RegExp(String.raw`${word}\D*(\d)(?:[.-]?(\d)(?!\d))?`)
const VERSIONS = { claude: versionOf('claude'), gemini: versionOf('gemini'), gpt: versionOf('gpt') }

/** Reads ids such as `claude-3-5-sonnet-20241022`, `us.anthropic.claude-opus-4-7` and `openai/gpt-5.4-mini`. */
export function modelLineOf({ provider, id: given }: Named): ModelLine {
  const id = given.toLowerCase()
  const versionAfter = (word: keyof typeof VERSIONS) => {
    const [, major, minor = 0] = VERSIONS[word].exec(id) ?? []
    return major ? Number(`${major}.${minor}`) : Infinity
  }
  if (id.includes('claude') || provider === 'anthropic')
    return { vendor: 'anthropic', name: /haiku|sonnet|opus|fable/.exec(id)?.[0] ?? '', version: versionAfter('claude') }
  if (id.includes('gemini') || provider === 'google')
    return { vendor: 'google', name: '', version: versionAfter('gemini') }
  if (/(^|\/)o\d\b/.test(id)) return { vendor: 'openai', name: '', version: 5 }
  if (/gpt-\d/.test(id) || provider.startsWith('openai') || provider.startsWith('azure'))
    return { vendor: 'openai', name: '', version: versionAfter('gpt') }
  return { vendor: null, name: '', version: Infinity }
}

export function familyOf(model: Named): Family {
  const { vendor, version } = modelLineOf(model)
  if (vendor === 'anthropic') return version < 4.7 ? 'claude-4' : 'claude-4.7'
  if (vendor === 'google') return version < 2.5 ? 'gemini-2.0' : 'gemini-2.5'
  if (vendor === 'openai') return `${usesResponses(model) ? 'responses' : 'chat'}-gpt-${version < 5 ? 4 : 5}`
  return 'plain'
}

/** The published size of the instructions that Anthropic adds for tools, and what forcing a call adds to them. */
export function hiddenPromptOf(model: Named): { tools: number; forced: number } {
  const { vendor, name, version } = modelLineOf(model)
  if (vendor !== 'anthropic') return { tools: 0, forced: 0 }
  if (version < 4.5) return { tools: 313, forced: 2 }
  if (version < 4.7) return { tools: 497, forced: 92 }
  if (version === 4.7) return { tools: 675, forced: 129 }
  return { tools: name === 'sonnet' ? 354 : 288, forced: 120 }
}
