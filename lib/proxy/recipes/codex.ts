import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { parse } from 'smol-toml'
import { type MaybeJson, objectOf, parsed, stringOf } from '../../import/json'
import { newSecret } from '../secret'
import { ask, type Client, homeOf, MADE_UP_KEY, readSettingsFile, type Recipe } from './recipe'

const CHATGPT = 'https://chatgpt.com/backend-api'

const OPTIONS = { config: { type: 'string', short: 'c' }, profile: { type: 'string', short: 'p' } } as const

const readToml = (text: string): MaybeJson => parsed(JSON.stringify(parse(text)))

/** Codex takes a value that is not TOML as text. */
function readOverride(text: string): MaybeJson {
  const [, key, value] = /^([^=]*)=(.*)$/s.exec(text) ?? []
  for (const line of [text, `${key}=${JSON.stringify(value)}`]) {
    try {
      return readToml(line)
    } catch {}
  }
  return undefined
}

/** Reads a setting as Codex would: from `-c`, else the profile's file, else config.toml. */
async function settingsOf({ args, env }: Client) {
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true })
  const flags = tokens.filter((token) => token.kind === 'option')
  const valuesOf = (flag: string) => flags.filter(({ name }) => name === flag).map(({ value = '' }) => value)
  const folder = env.CODEX_HOME ?? join(homeOf(env), '.codex')
  const files = [
    ...(valuesOf('ignore-user-config').length > 0 ? [] : ['config.toml']),
    ...valuesOf('profile').map((name) => `${name}.config.toml`),
  ]
  const layers = await Promise.all(files.map((name) => readSettingsFile(join(folder, name), readToml)))
  layers.push(...valuesOf('config').map(readOverride))
  const last = flags.findLast(({ name }) => name === 'config')
  return {
    setting: (...path: string[]) =>
      layers.map((layer) => stringOf(path.reduce((table, key) => objectOf(table)[key], layer))).findLast(Boolean),
    /** A `-c` put here wins over the person's own. */
    place: last ? last.index + (last.inlineValue ? 1 : 2) : 0,
  }
}

async function usesChatGpt(client: Client): Promise<boolean> {
  if (client.env.CODEX_API_KEY && client.args.some((word) => word === 'exec' || word === 'e')) return false
  const { stdout, stderr } = await ask(client, 'login', 'status')
  return /using ChatGPT/.test(stdout + stderr)
}

/**
 * Other users can read a command line, so the proxy's secret goes from a variable into a header. The built-in provider
 * takes no new header, so there it stands before the project's id, which Codex's own commands get back as it was.
 */
function secretCarrier({ env }: Client, provider: string, secret: string) {
  const project = env.OPENAI_PROJECT ?? ''
  return provider === 'openai'
    ? {
        secretHeader: 'openai-project',
        variables: { OPENAI_PROJECT: secret + project },
        settings: [`shell_environment_policy.set.OPENAI_PROJECT=${JSON.stringify(project)}`],
      }
    : {
        secretHeader: 'x-turnscope-secret',
        variables: { TURNSCOPE_PROXY_SECRET: secret },
        settings: [`model_providers.${provider}.env_http_headers.x-turnscope-secret=TURNSCOPE_PROXY_SECRET`],
      }
}

/** Codex ignores OPENAI_BASE_URL. It is given the proxy as a setting, and the proxy forwards to where Codex would have gone. */
export const codex: Recipe = {
  names: ['codex'],
  varies: [
    'date',
    'id',
    'duration',
    String.raw`<(shell|timezone)>[^<]*<`,
    String.raw`(chunk_id|Chunk ID|wall_time_seconds)[\\": ]+[\w.-]+`,
  ],
  async supply(client) {
    const { setting, place } = await settingsOf(client)
    const provider = setting('model_provider') ?? 'openai'
    const path = provider === 'openai' ? ['openai_base_url'] : ['model_providers', provider, 'base_url']
    let upstream = setting(...path)
    if (!upstream && provider !== 'openai') return {}
    const isSignedIn = provider === 'openai' && (await usesChatGpt(client))
    if (isSignedIn) upstream ??= `${(setting('chatgpt_base_url') ?? CHATGPT).replace(/\/$/, '')}/codex`
    const secret = newSecret()
    const { secretHeader, variables, settings } = secretCarrier(client, provider, secret)
    const url = await client.through('openai', upstream, { secret, secretHeader })
    // Compressing a request for loopback would only cost both sides time.
    const added = [`${path.join('.')}=${url}`, ...settings, 'features.enable_request_compression=false']
    // A key would win over the login, under which Codex has other tools.
    const env = client.keyless && !isSignedIn ? { CODEX_API_KEY: client.env.CODEX_API_KEY || MADE_UP_KEY } : {}
    return {
      args: client.args.toSpliced(place, 0, ...added.flatMap((line) => ['-c', line])),
      env: { ...variables, ...env },
    }
  },
}
