import { addressOf, PROVIDERS, wireOf } from '../../models/providers'
import { isStandIn, type ModelChoice } from '../../scenario/model'
import type { Language } from './language'
import { constant, Expression, literal, quoted, type Value } from './literal'

const OPENAI = { label: 'OpenAI', python: 'openai.OpenAI', typescript: 'OpenAI', baseVariable: 'OPENAI_BASE_URL' }
const SDKS = {
  scripted: OPENAI,
  chat: OPENAI,
  responses: OPENAI,
  anthropic: {
    label: 'Anthropic',
    python: 'anthropic.Anthropic',
    typescript: 'Anthropic',
    baseVariable: 'ANTHROPIC_BASE_URL',
  },
  gemini: {
    label: 'Google Gen AI',
    python: 'genai.Client',
    typescript: 'GoogleGenAI',
    baseVariable: 'GOOGLE_GEMINI_BASE_URL',
  },
}

/** Anthropic needs a limit, and its SDKs refuse a much higher one unless the reply is streamed. */
const ANTHROPIC_OUTPUT = 8192

function settingsOf(choice: ModelChoice, language: Language): Value {
  const { id: model, temperature, maxOutputTokens: limit, reasoning } = choice
  const effort = reasoning && new Expression(quoted(reasoning) + (language === 'python' ? '' : ' as const'))
  switch (wireOf(choice)) {
    case 'scripted':
      return { model: 'scripted' }
    case 'chat': {
      const limitKey = /^(openai|azure)/.test(choice.provider) ? 'max_completion_tokens' : 'max_tokens'
      return { model, temperature, [limitKey]: limit, reasoning_effort: effort }
    }
    case 'responses':
      return { model, temperature, max_output_tokens: limit, reasoning: effort && { effort } }
    case 'anthropic':
      return { model, max_tokens: Math.min(limit ?? ANTHROPIC_OUTPUT, ANTHROPIC_OUTPUT) }
    case 'gemini':
      return {
        model,
        config: { temperature, [language === 'python' ? 'max_output_tokens' : 'maxOutputTokens']: limit },
      }
  }
}

/** The address that the SDK must be given, without the version that it adds itself. None for its own vendor. */
function otherAddress(choice: ModelChoice): string | undefined {
  const address = addressOf(choice)
  const isVendor = /^(openai|anthropic|google)/.test(choice.provider) && address === PROVIDERS[choice.provider].baseUrl
  if (isVendor || isStandIn(choice)) return undefined
  return SDKS[wireOf(choice)] === OPENAI ? address : address?.replace(/\/v1(beta)?(\/publishers\/google)?$/, '')
}

export interface ClientCode {
  sdk: string
  code: string
  /** Where the key is read from, if one is needed. */
  keyVariable?: string
  /** The variables that `record` must be started with. */
  recordWith: Record<string, string>
}

/**
 * Sets `client` and `SETTINGS`. A key must not reach another party: an address of the scenario's own gets no vendor's
 * variable, and gives way to the SDK's base URL only when the person says so.
 */
export function clientCode(choice: ModelChoice, language: Language): ClientCode {
  const sdk = SDKS[wireOf(choice)]
  const isPython = language === 'python'
  const address = otherAddress(choice)
  const provider = PROVIDERS[choice.provider]
  const isOwn = address !== undefined && addressOf(choice) !== provider.baseUrl
  const keyVariable = isOwn ? 'AGENT_API_KEY' : provider.keyVariable

  const options: Record<string, Value> = {}
  if (address !== undefined) {
    const name = keyVariable ?? 'AGENT_API_KEY'
    const key = isPython ? `os.environ.get("${name}") or "none"` : `process.env.${name} || "none"`
    const url = new Expression(
      isPython
        ? `os.environ["${sdk.baseVariable}"] if os.environ.get("RECORDING") else ${quoted(address)}`
        : `process.env.RECORDING ? process.env.${sdk.baseVariable} : ${quoted(address)}`,
    )
    options[isPython ? 'api_key' : 'apiKey'] = new Expression(key)
    if (sdk === SDKS.anthropic && !isPython) options.authToken = null
    if (sdk !== SDKS.gemini) options[isPython ? 'base_url' : 'baseURL'] = url
    else Object.assign(options, isPython ? { http_options: { base_url: url } } : { httpOptions: { baseUrl: url } })
    if (choice.provider === 'vertex') options.vertexai = true
  }
  const named = Object.entries(options).map(([name, value]) => `\n    ${name}=${literal(value, language, '    ')},`)
  const client = isPython
    ? `client = ${sdk.python}(${named.join('')}${address ? '\n' : ''})`
    : `const client = new ${sdk.typescript}(${literal(options, language)})`
  return {
    sdk: sdk.label,
    code: `${client}\n${constant('SETTINGS', settingsOf(choice, language), language)}`,
    keyVariable,
    recordWith: address === undefined ? {} : { RECORDING: '1', [sdk.baseVariable]: address },
  }
}
