import type { Cause } from '../../trace/listing/advice-rollup'
import { instruction, instructionsOf, type Paste, prompt } from './pastes'
import { originWords } from './sighting-words'

/** Errors that coding agents often meet, and the instruction that prevents each. */
const KNOWN: [RegExp, string][] = [
  [/not been read|must read/i, 'Read a file before you edit or overwrite it, and again after a compaction.'],
  [/modified since/i, 'After a formatter or any command changes a file, read it again before you edit it.'],
  [
    /to replace not found|old_?string not found|find the exact text|does not match anything|expected lines/i,
    'Copy the text to replace from a fresh read of the file, with its exact white space.',
  ],
  [/found \S+ (matches|occurrences)/i, 'Give an edit enough of the lines around it to match in one place only.'],
  [/exceeds maximum|too large/i, 'Search a large file first, and read it in ranges.'],
  [/EISDIR|is a directory/i, 'List a folder; do not read it as a file.'],
  [/does not exist|no such file|ENOENT/i, 'Do not guess at paths: list or search first, and use absolute ones.'],
]

/** The instruction that prevents a known error. Only the project can say what prevents another, so an agent is asked to find out. */
export function errorPaste(source: string, cause: Cause): Paste {
  const { subject = '' } = cause
  const [, rule] = KNOWN.find(([pattern]) => pattern.test(subject)) ?? []
  if (rule) return instruction(source, rule)
  return prompt(
    source,
    `In earlier runs, ${originWords(cause)} kept failing with “${subject}”. Find the cause. Propose a fix, or else one line for ${instructionsOf(source)} that says what works instead.`,
  )
}
