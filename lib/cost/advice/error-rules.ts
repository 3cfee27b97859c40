import type { Cause } from '../../trace/listing/advice-rollup'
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

/** An instruction that should prevent an error. For one that is not known, the person must add what to do instead. */
export function errorRule(cause: Cause): string {
  const { subject = '' } = cause
  const [, rule] = KNOWN.find(([pattern]) => pattern.test(subject)) ?? []
  return rule ?? `${originWords(cause)} fails here with “${subject}”. Instead: (say what works)`
}
