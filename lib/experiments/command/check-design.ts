import { InputError } from '../../base/input-error'
import { holdsDir } from '../../tools/config/server-folder'
import { applyVariant } from '../../variants/apply-variant'
import { type Design, everyCheck } from '../compare/design'
import { isFresh, serversOf } from '../compare/fresh'
import { checkRules } from '../selection/check-args'
import { checkCommand } from './command-line'
import { programsOf } from './programs'

/** Refuses what cannot work with the kind of agent that the design has, before anything is started. */
export function checkPrograms(design: Design): void {
  for (const { command } of programsOf(design)) checkCommand(command)
  const checks = everyCheck(design)
  for (const { calledWith } of checks) if (calledWith) checkRules(calledWith.args)
  if (!design.command) {
    if (design.setup && !isFresh(design) && serversOf(design).some(holdsDir))
      throw new InputError('With "fresh" off, a server’s {dir} is not the folder that "setup" fills. Turn "fresh" on.')
    if (design.scripted)
      throw new InputError('"scripted" answers a command. For a scenario, name the model "scripted".')
    if (checks.some(({ exit }) => exit !== undefined))
      throw new InputError('The check "exit" is for an experiment with a command. Use "stop" for a scenario.')
    if (design.caps?.iterations ?? design.caps?.costUsd)
      throw new InputError('Without a command, the caps on iterations and cost belong in the scenario.')
    return
  }
  // This throws if a `pick` expression is wrong.
  for (const variant of design.variants) applyVariant(variant, [])
  if (checks.some(({ after }) => after))
    throw new InputError(
      'The check "after" cannot reach a program’s tools. Use "run", with a command that looks at what it left.',
    )
  for (const [index, { message, earlier = [] }] of design.tasks.entries()) {
    if (earlier.length > 0)
      throw new InputError(
        `Task ${index + 1} has earlier messages, but a command is given only one. Remove them, or put them in its message.`,
      )
    if (message.includes('\0'))
      throw new InputError(`Task ${index + 1} holds a NUL character, which no argument can. Remove it.`)
  }
}
