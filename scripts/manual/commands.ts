import type { Command, Option } from 'commander'
import { program } from '../../lib/cli/commands/program'
import { code, codes, table } from './markdown'

// Each of these files adds its commands to the program.
import.meta.glob(['../../lib/cli/commands/*.ts', '!**/*.test.ts'], { eager: true })

export const COMMANDS = [program, ...program.commands.toSorted((a, b) => a.name().localeCompare(b.name()))]

const meaningOf = ({ description, argChoices, flags }: Option) =>
  description + (argChoices && !flags.includes('|') ? `: ${codes(argChoices)}` : '')

/** The commands that have this very flag, with the same meaning. */
const takersOf = ({ flags, description }: Option): Command[] =>
  COMMANDS.filter(({ options }) => options.some((other) => other.flags === flags && other.description === description))
const sharersOf = (option: Option) => takersOf(option).map((command) => command.name())
const isShared = (option: Option) => option.long !== '--json' && takersOf(option).length > 1

const flagsTable = (options: readonly Option[]) =>
  table(
    ['Flag', 'Meaning'],
    options.map((option) => [code(option.flags), meaningOf(option)]),
  )

function section(command: Command): string {
  const usage = command === program ? '[options]' : `${command.name()} ${command.usage()}`
  const own = command.options.filter((option) => option.long !== '--json' && !isShared(option))
  const shared = command.options.filter(isShared).map((option) => option.long ?? option.flags)
  return [
    `### ${command.name()}`,
    code(`turnscope ${usage}`),
    command.description().replace(/\.?$/, '.'),
    own.length > 0 && flagsTable(own),
    shared.length > 0 && `[Shared flags](#shared-flags): ${codes(shared)}.`,
  ]
    .filter(Boolean)
    .join('\n\n')
}

export const commandSections = (): string => COMMANDS.map(section).join('\n\n')

/** A table for each set of commands that have flags in common. */
export function sharedFlags(): string {
  const groups = new Map<string, Option[]>()
  for (const command of COMMANDS)
    for (const option of command.options.filter((each) => isShared(each) && takersOf(each)[0] === command)) {
      const sharers = codes(sharersOf(option))
      groups.set(sharers, [...(groups.get(sharers) ?? []), option])
    }
  return [...groups].map(([sharers, options]) => `Of ${sharers}:\n\n${flagsTable(options)}`).join('\n\n')
}
