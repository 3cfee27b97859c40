import type { ChildProcess } from 'node:child_process'
import { once } from 'node:events'
import { constants } from 'node:os'
import type { Readable } from 'node:stream'
import { isatty } from 'node:tty'
import spawn from 'cross-spawn'
import { InputError } from '../base/input-error'
import { spawnTree } from '../tools/mcp/process-tree'
import type { Environment } from './vendors'
import { withoutOwnSecrets } from '../base/own-secrets'

export interface CommandOptions {
  /** The program and its arguments. No shell reads them. */
  command: string[]
  /** All of its variables. By default this process's. */
  env?: Environment
  cwd?: string
  /**
   * `inherit` gives it the terminal, and passes signals on. `stderr` does too, but sends its output to standard error.
   * `capture` gives it no input, keeps its output, and ends all that it started when it ends.
   */
  stdio: 'inherit' | 'stderr' | 'capture'
  /** Ends it. The promise still resolves. */
  signal?: AbortSignal
}

export interface Ended {
  /** As a shell gives it: 128 plus the signal's number if one ended it. */
  exitCode: number
  /** Empty unless captured. Of very long output, the end. */
  stdout: string
  stderr: string
}

export const agentEnvironment = (): Environment => withoutOwnSecrets(process.env)

const MAX_OUTPUT_CHARS = 4_000_000

async function endOf(child: ChildProcess, program: string): Promise<number> {
  await once(child, 'exit').catch((error: NodeJS.ErrnoException) => {
    const reason =
      error.code === 'ENOENT'
        ? 'was not found. Install it, or give its full path'
        : `could not be started (${error.code})`
    throw new InputError(`The program ${program} ${reason}.`)
  })
  return child.exitCode ?? 128 + (child.signalCode ? constants.signals[child.signalCode] : 0)
}

function keep(stream: Readable | null): () => string {
  let text = ''
  stream?.setEncoding('utf8').on('data', (more: string) => {
    text += more
    if (text.length > 2 * MAX_OUTPUT_CHARS) text = text.slice(-MAX_OUTPUT_CHARS)
  })
  return () => text.slice(-MAX_OUTPUT_CHARS)
}

async function captured(program: string, args: string[], options: CommandOptions): Promise<Ended> {
  const { env = process.env, cwd = process.cwd(), signal } = options
  const set = Object.entries(env).flatMap(([name, value]) => (value === undefined ? [] : [[name, value] as const]))
  const { child, kill } = spawnTree(program, args, cwd, Object.fromEntries(set))
  child.stdin?.on('error', () => {}).end()
  const stdout = keep(child.stdout)
  const stderr = keep(child.stderr)
  const drained = new Promise((resolve) => child.once('close', resolve))
  const stop = () => void kill()
  signal?.addEventListener('abort', stop)
  try {
    const exitCode = await endOf(child, program)
    // A daemon that left the process group may hold the pipes open for ever.
    await Promise.race([drained, new Promise((resolve) => setTimeout(resolve, 2000).unref())])
    for (const pipe of child.stdio) pipe?.destroy()
    return { exitCode, stdout: stdout(), stderr: stderr() }
  } finally {
    signal?.removeEventListener('abort', stop)
  }
}

async function attached(program: string, args: string[], { env, cwd, stdio, signal }: CommandOptions): Promise<Ended> {
  const variables: NodeJS.ProcessEnv = Object.assign(Object.create(null), env ?? process.env)
  const child = spawn(program, args, { env: variables, cwd, stdio: [0, stdio === 'stderr' ? 2 : 1, 2] })
  // A terminal sends its Ctrl+C to the command itself, and many agents take a second one for "quit".
  const hasTerminal = [0, 1, 2].some(isatty)
  const passOn = (name: NodeJS.Signals) => void ((hasTerminal && /INT|QUIT/.test(name)) || child.kill(name))
  const names = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const
  const stop = () => child.kill()
  for (const name of names) process.on(name, passOn)
  signal?.addEventListener('abort', stop)
  try {
    return { exitCode: await endOf(child, program), stdout: '', stderr: '' }
  } finally {
    for (const name of names) process.off(name, passOn)
    signal?.removeEventListener('abort', stop)
  }
}

export async function runCommand(options: CommandOptions): Promise<Ended> {
  const [program, ...args] = options.command
  if (!program) throw new InputError('There is no command to run. Put it after --, as in: -- python agent.py')
  options.signal?.throwIfAborted()
  return (options.stdio === 'capture' ? captured : attached)(program, args, options)
}
