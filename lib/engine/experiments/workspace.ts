import { existsSync } from 'node:fs'
import { mkdtemp, realpath, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import type { JsonObject } from '../../base/content'
import { formatMs, preview } from '../../base/format'
import { InputError, messageOf } from '../../base/input-error'
import { filled } from '../../experiments/command/command-line'
import { helperOf, type Program } from '../../experiments/command/programs'
import type { Comparison, Graded } from '../../experiments/compare/comparison'
import { secondsOf, type TaskCheck } from '../../experiments/compare/design'
import { isFresh } from '../../experiments/compare/fresh'
import { systemClock, withTimeout } from '../../loop/clock'
import { fillAll } from '../../tools/config/secret-references'
import { withDir } from '../../tools/config/server-folder'
import type { RequestContext } from '../engine'
import type { Gate } from '../gate/gate'
import { openGate } from '../gate/open-gate'
import type { Exited, Launcher, Starting } from './launcher'
import { ownServers } from './own-servers'
import { withoutOwnSecrets } from '../../base/own-secrets'

/** Where one attempt's programs run. */
export interface Workspace {
  /** With `fresh`, its pool is the attempt's own. */
  context: RequestContext
  /** A check with `{dir}` filled in, in the arguments that it names. */
  placed: (check: TaskCheck) => TaskCheck
  launcher(): Promise<Launcher>
  /** The program with its placeholders and secrets filled in. */
  starting(program: Program): Omit<Starting, 'signal'>
  /** Runs `setup` or the check `run`. */
  check(command: string[]): Promise<Graded>
}

export interface AttemptScope {
  context: RequestContext
  spec: Comparison
  signal: AbortSignal
}

const MOST_QUOTED = 300

/** The end of what a program printed, where the cause of a failure usually stands. */
export function lastWordsOf({ redactor }: RequestContext, ...outputs: string[]): string {
  const text = redactor.redact(outputs.join('\n')).value.trim()
  return text.length > MOST_QUOTED ? `…${preview(text.slice(-MOST_QUOTED), MOST_QUOTED)}` : preview(text, MOST_QUOTED)
}

type WorkspaceScope = Omit<AttemptScope, 'spec'> & { spec: Pick<Comparison, 'design' | 'folder'> }

function workspaceOf(
  { context, spec: { design, folder = '.' }, signal }: WorkspaceScope,
  gate: Gate,
  message: string,
  dir: string,
): Workspace {
  function launcher(): Promise<Launcher> {
    if (!context.launcher) throw new Error('No launcher was given for an experiment that starts programs.')
    return context.launcher()
  }

  function starting({ command, env, cwd = '.' }: Program): Omit<Starting, 'signal'> {
    const { environment, secrets } = gate.machine()
    const fill = (text: string) => filled(text, { message, dir })
    const own = Object.entries(fillAll(env, secrets)).map(([name, text]) => [name, fill(text)] as const)
    const place = resolve(/* turbopackIgnore: true */ folder, fill(cwd))
    if (!existsSync(/* turbopackIgnore: true */ place))
      throw new InputError(`The folder ${place}, where the command should run, is not there.`)
    return {
      command: command.map(fill),
      env: { ...withoutOwnSecrets(environment), ...Object.fromEntries(own) },
      cwd: place,
    }
  }

  async function check(command: string[]): Promise<Graded> {
    const ms = secondsOf(design) * 1000
    const whyOf = ({ exitCode, stdout, stderr }: Exited) =>
      exitCode === 0 ? undefined : `exit status ${exitCode}. ${lastWordsOf(context, stdout, stderr)}`.trim()
    const why = await withTimeout({ clock: systemClock, signal }, [ms, 'timeout'], async (limit) => {
      const exited = await (await launcher()).run({ ...starting(helperOf(design, command)), signal: limit })
      return limit.aborted ? `it was ended after ${formatMs(ms)}` : whyOf(exited)
    }).catch(messageOf)
    return { check: `${preview(command.join(' '))} succeeds`, passed: why === undefined, why }
  }

  function placed({ after, calledWith, ...rest }: TaskCheck): TaskCheck {
    const fill = <Named extends { args: JsonObject }>(named: Named): Named =>
      dir
        ? { ...named, args: JSON.parse(withDir(JSON.stringify(named.args), JSON.stringify(dir).slice(1, -1))) }
        : named
    return { ...rest, after: after && fill(after), calledWith: calledWith && fill(calledWith) }
  }

  return { context, placed, launcher, starting, check }
}

/** Gives one attempt a new folder, and with `fresh` its own servers. Both are gone afterwards. */
export async function inWorkspace<T>(
  scope: WorkspaceScope,
  message: string,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const { context, spec } = scope
  const gate = await openGate(context)
  if (spec.folder === undefined) return work(workspaceOf(scope, gate, message, ''))
  gate.machine()
  const dir = await realpath(await mkdtemp(join(tmpdir(), 'turnscope-attempt-')))
  const own = isFresh(spec.design) ? ownServers(context.pool, spec.folder, dir) : undefined
  try {
    return await work(workspaceOf({ ...scope, context: { ...context, pool: own ?? context.pool } }, gate, message, dir))
  } finally {
    await own?.close()
    // A file that cannot be removed must not cost the attempt its result.
    await rm(dir, { recursive: true, force: true, maxRetries: 3 }).catch(() => {})
  }
}
