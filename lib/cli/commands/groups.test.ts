import { expect, test } from 'vitest'
import { groupCommands } from './groups'
import { program } from './program'

import.meta.glob(['./*.ts', '!./*.test.ts'], { eager: true })

test('the help has every command under a heading', () => {
  groupCommands(program)
  expect(program.commands.filter((command) => !command.helpGroup()).map((command) => command.name())).toEqual([])
  expect(program.helpInformation()).toMatch(/Your own agent:\n {2}record /)
})
