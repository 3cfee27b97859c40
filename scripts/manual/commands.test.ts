import { expect, test } from 'vitest'
import { COMMANDS } from './commands'
import { blocksOf, PAGES } from './markdown'

const [program] = COMMANDS

const lines = PAGES.flatMap(({ text }) => [...blocksOf(text, 'sh'), ...blocksOf(text, 'console')])
  .flatMap((block) => block.replaceAll(/\\\r?\n/g, '').split('\n'))
  .flatMap((line) => /^(?:\$ )?(?:npx )?turnscope (.*)/.exec(line)?.[1] ?? [])

/** What a line says that the command line does not know. Quoted text and comments are not ours. */
function unknownIn(line) {
  const [first, ...rest] = line.replaceAll(/"[^"]*"|'[^']*'| #.*| -- .*/g, '').split(/\s+/)
  const command = first.startsWith('-') ? program : COMMANDS.find((each) => each.name() === first)
  if (!command) return [first]
  return [first, ...rest].filter((word) => word.startsWith('--') && !command.options.some(({ long }) => long === word))
}

test("the manual's examples use only commands and flags that exist", () => {
  expect(lines.length).toBeGreaterThan(20)
  expect(lines.flatMap(unknownIn)).toEqual([])
  expect(['rnu trip-cost', 'run --mesage "--a"', '--prot 1'].flatMap(unknownIn)).toEqual(['rnu', '--mesage', '--prot'])
})
