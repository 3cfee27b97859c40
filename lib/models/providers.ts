import { type HostedTool, type ModelChoice, type ProviderId, usesResponses } from '../scenario/model'
import type { Wire } from '../trace/usage-of'

export interface Provider {
  label: string
  /** Its usual one. `wireOf` gives a model's own. */
  wire: Wire
  /** The default address. Without one, the person must give it. */
  baseUrl?: string
  keyVariable?: string
  needsKey: boolean
  local: boolean
  keyPage?: string
  /** The tools that the provider can run on its own side. */
  hostedTools?: HostedTool[]
  /** What to offer where a key cannot list the provider's models. */
  models?: string[]
  /** How to start a local server. */
  start?: string
}

const remote = { needsKey: true, local: false }
const local = { wire: 'chat', needsKey: false, local: true } as const
const hostedTools: HostedTool[] = ['web-search', 'code-execution']
const openai = {
  ...remote,
  baseUrl: 'https://api.openai.com/v1',
  keyVariable: 'OPENAI_API_KEY',
  keyPage: 'https://platform.openai.com/api-keys',
}
const azure = { ...remote, keyVariable: 'AZURE_OPENAI_API_KEY' }

export const PROVIDERS: Record<ProviderId, Provider> = {
  scripted: { label: 'Scripted model', wire: 'scripted', needsKey: false, local: true },
  human: { label: 'You, as the model', wire: 'scripted', needsKey: false, local: true },
  openai: { ...openai, label: 'OpenAI', wire: 'responses', hostedTools },
  'openai-chat': { ...openai, label: 'OpenAI (Chat Completions)', wire: 'chat' },
  anthropic: {
    ...remote,
    label: 'Anthropic',
    wire: 'anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    keyVariable: 'ANTHROPIC_API_KEY',
    keyPage: 'https://platform.claude.com/settings/keys',
    hostedTools,
  },
  google: {
    ...remote,
    label: 'Google',
    wire: 'gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta',
    keyVariable: 'GEMINI_API_KEY',
    keyPage: 'https://aistudio.google.com/apikey',
    hostedTools,
  },
  vertex: {
    ...remote,
    label: 'Vertex AI',
    wire: 'gemini',
    baseUrl: 'https://aiplatform.googleapis.com/v1',
    keyVariable: 'GOOGLE_VERTEX_API_KEY',
    keyPage: 'https://console.cloud.google.com/expressmode',
    hostedTools,
    models: ['gemini-3.1-pro-preview', 'gemini-3.5-flash', 'gemini-3.5-flash-lite', 'gemini-3.8-flash'],
  },
  compatible: {
    label: 'OpenAI-compatible server',
    wire: 'chat',
    keyVariable: 'TURNSCOPE_API_KEY',
    needsKey: false,
    local: false,
  },
  ollama: {
    ...local,
    label: 'Ollama',
    baseUrl: 'http://127.0.0.1:11434/v1',
    start: 'Start it with `ollama serve`',
  },
  lmstudio: {
    ...local,
    label: 'LM Studio',
    baseUrl: 'http://127.0.0.1:1234/v1',
    start: 'Start its server in the Developer tab or with `lms server start`',
  },
  llamacpp: {
    ...local,
    label: 'llama.cpp',
    baseUrl: 'http://127.0.0.1:8080/v1',
    start: 'Start it with `llama-server --jinja -m MODEL.gguf`',
  },
  openrouter: {
    ...remote,
    label: 'OpenRouter',
    wire: 'chat',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
    keyPage: 'https://openrouter.ai/settings/keys',
  },
  groq: {
    ...remote,
    label: 'Groq',
    wire: 'chat',
    baseUrl: 'https://api.groq.com/openai/v1',
    keyVariable: 'GROQ_API_KEY',
    keyPage: 'https://console.groq.com/keys',
  },
  deepseek: {
    ...remote,
    label: 'DeepSeek',
    wire: 'chat',
    baseUrl: 'https://api.deepseek.com/v1',
    keyVariable: 'DEEPSEEK_API_KEY',
    keyPage: 'https://platform.deepseek.com/api_keys',
  },
  azure: { ...azure, label: 'Azure OpenAI', wire: 'chat' },
  'azure-responses': { ...azure, label: 'Azure OpenAI (Responses)', wire: 'responses' },
}

type NamedModel = Pick<ModelChoice, 'provider' | 'id'>

export const isAzure = ({ provider }: Pick<ModelChoice, 'provider'>): boolean => provider.startsWith('azure')

export const wireOf = (model: NamedModel): Wire => (usesResponses(model) ? 'responses' : PROVIDERS[model.provider].wire)

/** Whether nothing is cached unless `cache` asks for it. */
export const takesCacheMarks = ({ provider, id }: NamedModel): boolean =>
  provider === 'anthropic' || (provider === 'openrouter' && id.includes('claude'))

/** In one request to Chat Completions. */
export const MOST_OPENAI_TOOLS = 128

export const addressOf = ({ provider, baseUrl }: Pick<ModelChoice, 'provider' | 'baseUrl'>): string | undefined =>
  (baseUrl ?? PROVIDERS[provider].baseUrl)?.replace(/\/+$/, '')

/** A gateway at another address may hold the key itself. */
export function lacksKey(endpoint: Pick<ModelChoice, 'provider' | 'baseUrl'>, key: string | undefined): boolean {
  const { needsKey, baseUrl } = PROVIDERS[endpoint.provider]
  return key === undefined && needsKey && (baseUrl === undefined || addressOf(endpoint) === baseUrl)
}
