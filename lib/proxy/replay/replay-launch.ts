import { resolve } from 'node:path'
import type { Redactor } from '../../redaction/secrets'
import { launch } from '../launch'
import { homeOf, MADE_UP_KEY } from '../recipes/recipe'
import { recipeOf } from '../recipes/recipes'
import type { CommandOptions, Ended } from '../run-command'
import type { Wire } from '../send'
import type { Environment } from '../vendors'
import type { Recording } from './recording'
import { type Outcome, startReplayer } from './replayer'
import { toolNameOf } from './sent'

const KEY_VARIABLES: Record<Wire, string[]> = {
  chat: ['OPENAI_API_KEY'],
  responses: ['OPENAI_API_KEY'],
  anthropic: ['ANTHROPIC_API_KEY'],
  gemini: ['GEMINI_API_KEY', 'GOOGLE_GENERATIVE_AI_API_KEY'],
}

/** How long a command has to end by itself, once it has been told of a difference. */
const GRACE_MS = 3000

/** Keys go only to the vendors that were called, as some clients choose a provider by the keys that they find. */
function variablesFor({ calls }: Recording, env: Environment): Environment {
  const names = calls.flatMap(({ wire }) => KEY_VARIABLES[wire])
  // A CI service gives a secret that it withholds as an empty variable.
  const keys = Object.fromEntries(names.map((name) => [name, env[name]?.trim() || MADE_UP_KEY]))
  // Claude Code's catalog depends on this, and its default on the upstream, which a replay does not have.
  const searches = calls.some(({ sent }) => sent.tools.some((tool) => toolNameOf(tool) === 'ToolSearch'))
  return { ENABLE_TOOL_SEARCH: String(searches), ...env, ...keys }
}

export const foldersOf = ({ cwd = '', env = process.env }: Pick<CommandOptions, 'cwd' | 'env'>) => ({
  working: resolve(cwd),
  home: homeOf(env),
})

export interface ReplayOptions extends Omit<CommandOptions, 'signal'> {
  redactor: Redactor
}

/** Runs a command against a recording's replies. Nothing is sent to a provider, and nothing is stored. */
export async function replayLaunch(recording: Recording, options: ReplayOptions): Promise<Outcome & Ended> {
  const { command, env = process.env, redactor } = options
  const varies = [...recording.varies, ...(recipeOf(command).recipe?.varies ?? [])]
  const stop = new AbortController()
  const onDifference = () => void setTimeout(() => stop.abort(), GRACE_MS).unref()
  const { send, sendOther, outcome } = startReplayer(
    { ...recording, varies },
    { folders: foldersOf(options), redactor, onDifference },
  )
  const { exitCode, stdout, stderr } = await launch({
    ...options,
    env: variablesFor(recording, env),
    signal: stop.signal,
    send,
    sendOther,
  })
  return { ...outcome(), exitCode, stdout, stderr }
}
