import { readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { InputError, reasonOf } from '../../base/input-error'
import type { MaybeJson } from '../../import/json'
import { runCommand } from '../run-command'
import type { ProxyOptions } from '../start-proxy'
import type { BaseUrls, Environment, Vendor } from '../vendors'

/** For a client that will not start without a key, where no provider is called. */
export const MADE_UP_KEY = 'turnscope-needs-no-key'

export type HeaderSecret = Required<Pick<ProxyOptions, 'secret' | 'secretHeader'>>

/** A known client as the person would have started it. */
export interface Client {
  /** The words up to the client's name, such as `npx @openai/codex`. */
  program: string[]
  args: string[]
  env: Environment
  cwd?: string
  /** Whether it has a terminal to ask questions in. */
  interactive: boolean
  /** No provider is called, as in a replay. */
  keyless: boolean
  /** The proxy's addresses, which lead to what the vendors' variables held. */
  urls: BaseUrls
  /** An address of the proxy that stands for this base URL, for a client whose own settings name one. */
  through: (vendor: Vendor, baseUrl?: string, secret?: HeaderSecret) => Promise<string>
}

/** What a client that does not follow the vendors' variables needs for one launch. */
export interface Recipe {
  /** Its program's names, and its package's. */
  names: string[]
  supply?: (client: Client) => Promise<{ args?: string[]; env?: Environment }>
  /** What it always puts in its requests that differs between runs: kinds and patterns, as `--varies` takes them. */
  varies: string[]
}

export const homeOf = (env: Environment): string => env.HOME ?? env.USERPROFILE ?? homedir()

/** Undefined if there is no such file. */
export async function readSettingsFile(path: string, parse: (text: string) => MaybeJson): Promise<MaybeJson> {
  try {
    return parse(new TextDecoder().decode(await readFile(path)))
  } catch (error) {
    if (error instanceof Error && 'code' in error && error.code === 'ENOENT') return undefined
    // A parser's later lines quote the file, which may hold a key.
    throw new InputError(`Cannot read ${path}, to see which provider it names: ${reasonOf(error).split('\n')[0]}`)
  }
}

const ANSWER_MS = 60_000

/** Runs the client with other arguments, to ask it how it is set up. */
export const ask = ({ program, env, cwd }: Client, ...args: string[]) =>
  runCommand({ command: [...program, ...args], env, cwd, stdio: 'capture', signal: AbortSignal.timeout(ANSWER_MS) })
