import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

/** Every Markdown page of the project, by its path from the root. */
export const PAGES = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync('docs', { recursive: true, encoding: 'utf8' }).map((file) => join('docs', file)),
]
  .filter((path) => path.endsWith('.md'))
  .map((path) => ({ path, text: readFileSync(path, 'utf8') }))

export const code = (text: string): string => `\`${text}\``
export const codes = (texts: readonly string[]): string => texts.map(code).join(', ')
export const fenced = (language: string, text: string): string => `\`\`\`${language}\n${text}\n\`\`\``

/** The contents of a page's code blocks in one language. */
export const blocksOf = (page: string, language: string): string[] =>
  [...page.matchAll(new RegExp(`^\`\`\`${language}\\r?\\n(.*?)^\`\`\``, 'gms'))].map(([, text = '']) => text)

/** A column with nothing in it is left out. */
export function table(head: string[], rows: string[][]): string {
  const isUsed = (_: string, column: number) => rows.some((row) => row[column])
  return [head, head.map(() => '---'), ...rows]
    .map((row) => row.filter(isUsed).map((cell) => cell.replaceAll('|', '\\|')))
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n')
}
