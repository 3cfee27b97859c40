import type { HostedTool, ModelChoice, ProviderId } from '../trace/setup/model'
import type { Wire } from '../trace/usage-of'

export interface Provider {
  label: string
  wire: Wire
  /** The default address. Without one, the person must give it. */
  baseUrl?: string
  keyVariable?: string
  needsKey: boolean
  local: boolean
  keyPage?: string
  /** The tools that the provider can run on its own side. */
  hostedTools?: HostedTool[]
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
  azure: { ...remote, label: 'Azure OpenAI', wire: 'chat', keyVariable: 'AZURE_OPENAI_API_KEY' },
}

/** In one request to Chat Completions. */
export const MOST_OPENAI_TOOLS = 128

export const addressOf = ({ provider, baseUrl }: Pick<ModelChoice, 'provider' | 'baseUrl'>): string | undefined =>
  (baseUrl ?? PROVIDERS[provider].baseUrl)?.replace(/\/+$/, '')
