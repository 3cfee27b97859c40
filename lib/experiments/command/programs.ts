import type { Variant } from '../../scenario/variant'
import { programUse } from '../../tools/outside-uses'
import { type Design, everyCheck } from '../compare/design'
import { holdsMessage } from './command-line'

/** A command with all that decides what it does. Its placeholders are still open. */
export interface Program {
  command: string[]
  env: Record<string, string>
  cwd?: string
}

export const REAL_TOOLS_WARNING =
  'Each attempt starts your program, and its tools really run: whatever they write, send or delete happens once for every attempt. Nothing here can stop or undo that.'

/** `setup` and the check `run` are the same under every variant. */
export const helperOf = ({ env = {}, cwd }: Design, command: string[]): Program => ({ command, env, cwd })

export const agentOf = ({ command = [], env, cwd }: Design, variant: Variant): Program => ({
  command: variant.command ?? command,
  env: { ...env, ...variant.env },
  cwd,
})

const agentsOf = (design: Design): Program[] =>
  design.command ? design.variants.map((variant) => agentOf(design, variant)) : []

export const programsOf = (design: Design): Program[] => [
  ...agentsOf(design),
  ...[design.setup, ...everyCheck(design).map(({ run }) => run)].flatMap((words) =>
    words ? helperOf(design, words) : [],
  ),
]

/** None is started until the person has agreed to this very text. */
export const programUsesOf = (design: Design): string[] => [...new Set(programsOf(design).map(programUse))]

/** Whether some agent cannot know what a task asks, so that all its attempts are the same. */
export const ignoresMessage = (design: Design): boolean =>
  agentsOf(design).some(
    ({ command, env }) => ![...command, ...Object.values(env), ...(design.setup ?? [])].some(holdsMessage),
  )
