import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { answers, result, rows, says, use } from '../../../import/sessions/sessions.test-support'

export function withFiles(folder: string, files: Record<string, string | Buffer>) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true })
    writeFileSync(join(folder, name), text)
  }
  return folder
}

/** The lines of a Claude Code session. Step `n` reads the word `wordN`, and every tenth ends a turn. */
export const sessionLines = (steps: number, sessionId = 'one') =>
  rows(
    Array.from({ length: steps }, (_, n) => [
      ...(n % 10 === 0 ? [says(`Task ${n}, café`)] : []),
      answers(`m${n}`, [use(`toolu_${n}`, 'Read', { path: `${n}.txt` })], 100 + n),
      result(`toolu_${n}`, `word${n}x ${'and more '.repeat(n % 7)}`),
      ...(n % 10 === 9 ? [answers(`e${n}`, 'Done.')] : []),
    ]).flat(),
    { sessionId },
  ).map((row) => `${JSON.stringify(row)}\n`)
