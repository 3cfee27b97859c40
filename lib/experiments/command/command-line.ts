import { InputError } from '../../base/input-error'

export interface Placeholders {
  message: string
  dir: string
}

/** In one pass, so that a message which holds `{dir}` stays as it is. */
export const filled = (text: string, { message, dir }: Placeholders): string =>
  text.replace(/\{(message|dir)\}/g, (_, name) => (name === 'dir' ? dir : message))

export const holdsMessage = (text: string): boolean => text.includes('{message}')

const SHELL = /(?:^|[\\/])(?:(?:ba|da|z|k|fi)?sh|cmd|powershell|pwsh)(?:\.exe)?$/i
const OPTION = /^(?:-|\/\w$|pipefail$)/
const SCRIPT_FLAG = /^(?:-[a-z]*c[a-z]*|\/c|-command)$/i

/** A message is data. It must not name the program, or be read by a shell. */
export function checkCommand(words: readonly string[]): void {
  if (holdsMessage(words[0] ?? ''))
    throw new InputError('A command cannot begin with {message}. Name a program, and give {message} as an argument.')
  const shell = words.findIndex((word) => SHELL.test(word))
  const rest = shell < 0 ? [] : words.slice(shell + 1)
  const script = rest.findIndex((word) => !OPTION.test(word))
  if (holdsMessage(rest[script] ?? '') && rest.slice(0, script).some((word) => SCRIPT_FLAG.test(word)))
    throw new InputError(
      `A shell would run what a task says, since {message} is inside its script. Pass it as an argument: [sh, -c, 'agent "$1"', sh, "{message}"]`,
    )
}
