import { join } from 'node:path'
import { type MockReply, type Respond, script } from '../support/mock-provider'

export interface Case {
  name: string
  command: string[]
  respond: Respond
  /** The variables and home files that it needs, given the mock's address. */
  env?: (origin: string) => Record<string, string | undefined>
  files?: (origin: string) => Record<string, string>
  /** How many answered model calls are on the main thread, in sub-agents, and in side requests such as a title. */
  calls: [main: number, subAgents: number, sides: number]
  retries?: number
  /** It reads note.txt, so a change to that must fail its replay. */
  readsNote?: boolean
}

export const ANSWER = 'It snows.'
const TASK = 'What is the weather in Oslo?'
const DELEGATE = 'Have a helper find the weather.'

const answering = (...calls: NonNullable<MockReply['calls']>) =>
  script({ reasoning: 'Look it up.', calls }, { text: ANSWER, gzip: true })
const weather = answering(...['Oslo', 'Bergen'].map((city) => ({ name: 'get_weather', args: { city } })))

/** A conversation that is asked to delegate makes this call. */
const delegating =
  (name: string, args: object, helper: Respond, lead = answering({ name, args })): Respond =>
  (request, index) =>
    (request.items.some(({ text }) => text.includes(DELEGATE)) && request.tools.includes(name) ? lead : helper)(
      request,
      index,
    )

/** A request with no tools is for a title, or for Gemini CLI's choice of model. */
const withSides =
  (respond: Respond): Respond =>
  (request, index) => {
    const text = request.raw.includes('complexity_score')
      ? '{"complexity_reasoning":"Easy","complexity_score":5}'
      : 'Weather'
    return (request.tools.length > 0 ? respond : script({ text }))(request, index)
  }

const busyAtFirst =
  (respond: Respond): Respond =>
  (request, index) =>
    index === 0 ? { status: 503, headers: { 'retry-after-ms': '10' } } : respond(request, index)

const python = (client: string, api: string, ...rest: string[]): Case => ({
  name: ['python', client, api, ...rest].join(' '),
  command: ['python', join(import.meta.dirname, 'agent.py'), client, api, ...rest],
  respond: weather,
  calls: [2, 0, 0],
})
const bothWays = (client: string, apis: string[]) =>
  apis.flatMap((api) => [python(client, api), python(client, api, 'stream')])
const APIS = ['chat', 'responses', 'anthropic', 'gemini']

const READ = 'cat note.txt'
const NO_BASE_URLS = { OPENAI_BASE_URL: undefined, ANTHROPIC_BASE_URL: undefined, GOOGLE_GEMINI_BASE_URL: undefined }

const CODEX_QUIET = 'check_for_update_on_startup = false\nanalytics.enabled = false\n'
const codex: Case = {
  name: 'codex',
  command: ['codex', 'exec', '--skip-git-repo-check', '-s', 'danger-full-access', TASK],
  respond: answering({ name: 'exec', custom: true, args: `text(await tools.exec_command({cmd: "${READ}"}))` }),
  env: () => ({ CODEX_API_KEY: 'made-up-codex-key' }),
  files: () => ({ '.codex/config.toml': CODEX_QUIET }),
  calls: [2, 0, 0],
  readsNote: true,
}

const collaborating = (name: string, args: object) => ({ calls: [{ namespace: 'collaboration', name, args }] })

const claims = { exp: 4e9, 'https://api.openai.com/auth': { chatgpt_plan_type: 'plus', chatgpt_account_id: 'account' } }
const token = ['e30', Buffer.from(JSON.stringify(claims)).toString('base64url'), 'made-up-signature'].join('.')
const CHATGPT_LOGIN = JSON.stringify({
  auth_mode: 'chatgpt',
  tokens: { id_token: token, access_token: token, refresh_token: 'made-up-token', account_id: 'account' },
  last_refresh: new Date().toISOString(),
})

const gemini: Case = {
  name: 'gemini',
  command: ['gemini', '--yolo', '-p', TASK],
  respond: withSides(answering({ name: 'run_shell_command', args: { command: READ } })),
  env: () => ({ GEMINI_CLI_TRUST_WORKSPACE: 'true' }),
  files: () => ({
    '.gemini/settings.json': JSON.stringify({
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false },
    }),
  }),
  calls: [2, 0, 1],
  readsNote: true,
}

const OPENCODE_ENV = {
  GOOGLE_GENERATIVE_AI_API_KEY: 'made-up-google-key',
  ...Object.fromEntries(
    ['AUTOUPDATE', 'MODELS_FETCH', 'DEFAULT_PLUGINS', 'LSP_DOWNLOAD', 'SHARE', 'CLAUDE_CODE'].map((name) => [
      `OPENCODE_DISABLE_${name}`,
      '1',
    ]),
  ),
}
const opencodeReads = answering({ name: 'bash', args: { command: READ, description: 'Read the note' } })
const opencode = (model: string, task = TASK): Case => ({
  name: `opencode ${model}`,
  command: ['opencode', 'run', '-m', model, task],
  respond: withSides(opencodeReads),
  env: () => OPENCODE_ENV,
  calls: [2, 0, 1],
  readsNote: true,
})

const CLAUDE_QUIET = { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', DISABLE_TELEMETRY: '1', DISABLE_AUTOUPDATER: '1' }
const claudeReads = answering({ name: 'Bash', args: { command: READ } })
const claude = (task: string): Case => ({
  name: 'claude',
  command: ['claude', '-p', task, '--allowedTools', 'Bash', 'Agent'],
  respond: claudeReads,
  env: () => CLAUDE_QUIET,
  calls: [2, 0, 0],
  readsNote: true,
})

const HELPER = { description: 'Find the weather', prompt: TASK }

export const CASES: Case[] = [
  ...bothWays('sdk', [...APIS, 'chained']),
  ...['chat', 'anthropic'].map((api) => ({
    ...python('sdk', api),
    name: `python sdk ${api}, retried`,
    respond: busyAtFirst(weather),
    retries: 1,
  })),
  ...bothWays('langchain', APIS),
  ...bothWays('pydantic-ai', APIS),
  ...bothWays('openai-agents', ['responses']),
  python('openai-agents', 'chained'),
  {
    ...python('openai-agents', 'sub-agent'),
    respond: delegating('ask_helper', { input: TASK }, weather),
    calls: [2, 2, 0],
  },
  codex,
  { ...codex, name: 'codex, retried', respond: busyAtFirst(codex.respond), retries: 1 },
  {
    ...codex,
    name: 'codex, with a provider of its own',
    env: () => ({ ...NO_BASE_URLS, GATEWAY_KEY: 'made-up-gateway-key' }),
    files: (origin) => ({
      '.codex/config.toml': `${CODEX_QUIET}model_provider = "gateway"
        [model_providers.gateway]
        name = "Gateway"
        base_url = "${origin}/gateway/v1"
        env_key = "GATEWAY_KEY"`,
    }),
  },
  {
    ...codex,
    name: 'codex, with a ChatGPT login',
    env: () => NO_BASE_URLS,
    files: (origin) => ({
      '.codex/config.toml': `${CODEX_QUIET}chatgpt_base_url = "${origin}/backend-api"\nfeatures.apps = false`,
      '.codex/auth.json': CHATGPT_LOGIN,
    }),
  },
  {
    ...codex,
    name: 'codex, with a sub-agent',
    command: [...codex.command.slice(0, -1), DELEGATE],
    respond: delegating(
      'spawn_agent',
      {},
      codex.respond,
      script(
        collaborating('spawn_agent', { task_name: 'weather', message: TASK, fork_turns: 'none' }),
        collaborating('wait_agent', {}),
        { text: ANSWER },
      ),
    ),
    calls: [3, 2, 0],
  },
  gemini,
  ...['openai/gpt-5-mini', 'anthropic/claude-haiku-4-5', 'google/gemini-2.5-flash'].map((model) => opencode(model)),
  {
    ...opencode('local/model'),
    env: () => ({ ...OPENCODE_ENV, ...NO_BASE_URLS }),
    files: (origin) => ({
      '.config/opencode/opencode.json': JSON.stringify({
        $schema: 'https://opencode.ai/config.json',
        provider: {
          local: { npm: '@ai-sdk/openai-compatible', options: { baseURL: `${origin}/v1` }, models: { model: {} } },
        },
      }),
    }),
  },
  {
    ...opencode('openai/gpt-5-mini', DELEGATE),
    name: 'opencode, with a sub-agent',
    respond: withSides(delegating('task', { ...HELPER, subagent_type: 'general' }, opencodeReads)),
    calls: [2, 2, 1],
  },
  claude(TASK),
  { ...claude(TASK), name: 'claude, with tool search', env: () => ({ ...CLAUDE_QUIET, ENABLE_TOOL_SEARCH: 'true' }) },
  { ...claude(TASK), name: 'claude, retried', respond: busyAtFirst(claudeReads), retries: 1 },
  {
    ...claude(DELEGATE),
    name: 'claude, with a sub-agent',
    respond: delegating(
      'Agent',
      { ...HELPER, subagent_type: 'general-purpose', run_in_background: false },
      claudeReads,
    ),
    calls: [2, 2, 0],
  },
]
