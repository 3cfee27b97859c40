import { InputError } from '../../base/input-error'

export interface Placeholders {
  message: string
  dir: string
}

/** In one pass, so that a message which holds `{dir}` stays as it is. */
export const filled = (text: string, { message, dir }: Placeholders): string =>
  text.replace(/\{(message|dir)\}/g, (_, name) => (name === 'dir' ? dir : message))

export const holdsMessage = (text: string): boolean => text.includes('{message}')

const program = (names: string) => new RegExp(`(?:^|[\\\\/])(?:${names})(?:\\.exe)?$`, 'i')

/** Programs that run an argument as code. The Windows shells take every word after the flag as their script. */
const INTERPRETERS = [
  { name: program('(?:ba|da|a|z|k|fi)?sh'), flag: /^-[a-z]*c[a-z]*$/i, words: 1 },
  { name: program('cmd|powershell|pwsh'), flag: /^(?:\/[ck]|-c|-command)$/i, words: Infinity },
  { name: program('python[\\d.]*'), flag: /^-[a-z]*c$/i, words: 1 },
  { name: program('node|bun|ruby|perl'), flag: /^(?:-[a-z]*e|-p|--eval|--print)$/, words: 1 },
]
const OPTION = /^(?:[-+]|\/\w$)/
const TAKES_VALUE = /^(?:[-+][a-z]*o|--rcfile|--init-file|-executionpolicy|--require|--import)$/i

/** The words of a command that one interpreter would run as code. */
function scriptOf(words: readonly string[], { name, flag, words: count }: (typeof INTERPRETERS)[number]): string[] {
  const at = words.findIndex((word) => name.test(word))
  const rest = at < 0 ? [] : words.slice(at + 1)
  const flagged = rest.findIndex((word) => flag.test(word))
  const operand = rest.findIndex((word, index) => !OPTION.test(word) && !TAKES_VALUE.test(rest[index - 1] ?? ''))
  return flagged >= 0 && flagged < operand ? rest.slice(operand, operand + count) : []
}

/** A message is data. It must not name the program, or be run as code. */
export function checkCommand(words: readonly string[]): void {
  if (holdsMessage(words[0] ?? ''))
    throw new InputError('A command cannot begin with {message}. Name a program, and give {message} as an argument.')
  if (INTERPRETERS.some((interpreter) => scriptOf(words, interpreter).some(holdsMessage)))
    throw new InputError(
      `A shell or interpreter would run what a task says, since {message} is inside its script. Pass it as an argument: [sh, -c, 'agent "$1"', sh, "{message}"]`,
    )
}
