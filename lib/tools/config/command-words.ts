import { parseArgsStringToArgv } from 'string-argv'
import { InputError } from '../../base/input-error'

/** Quotes group words. A backslash is an ordinary character, so that Windows paths stay whole. */
export function wordsOf(line: string, label: string): string[] {
  const words = parseArgsStringToArgv(`${line.replace(/\s\\\r?\n/g, ' ')} \0`)
  if (words.pop() !== '\0') throw new InputError(`${label} has a quote that is not closed. Close it.`)
  const operator = words.find((word) => /^(\|\|?|&&?|;|\d?[<>]{1,2}(&\d)?)$/.test(word))
  if (operator)
    throw new InputError(
      `${label} holds "${operator}", but no shell runs it. Give one program, or wrap the line in sh -c "…".`,
    )
  return words
}

function quoted(word: string): string {
  const quote = word.includes('"') ? "'" : '"'
  return /^[^\s"'`]+$/.test(word) ? word : quote + word + quote
}

/** The line that `wordsOf` reads as these words. */
export const lineOf = (words: readonly string[]): string => words.map(quoted).join(' ')
