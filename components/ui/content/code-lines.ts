import type { CodeLine } from './code-view'

const linesIn = (text: string) => text.replace(/\r?\n$/, '').split(/\r?\n/)

export const sourceLines = (text: string): CodeLine[] =>
  linesIn(text).map((line, index) => ({ margin: String(index + 1), text: line }))

export const commandLines = (text: string): CodeLine[] =>
  linesIn(text).map((line, index) => ({ margin: index === 0 ? '$' : '', text: line }))

/** A unified diff, or the patch of an `apply_patch` call. */
export const patchLines = (text: string): CodeLine[] =>
  linesIn(text).map((line) => {
    if (/^(\*\*\* |@@|diff --git |--- (a\/|\/)|\+\+\+ (b\/|\/))/.test(line))
      return { margin: '', text: line, look: 'heading' }
    const margin = line.charAt(0)
    const rest = line.slice(1)
    if (margin === '+' || margin === '-') return { margin, text: rest, look: margin === '+' ? 'added' : 'removed' }
    return { margin: '', text: margin === ' ' ? rest : line }
  })

/** How agents number the lines of a file that they read: `1→`, `1⇥`, `00001| ` and `1: `. */
const NUMBERED = /^ {0,8}(\d{1,7})(?:→|\t| ?\| ?|: |:$)/

/** The lines of a text that is a diff or a numbered file. Undefined for any other. */
export function codeIn(text: string): CodeLine[] | undefined {
  if (/^(diff --git |@@ -\d+(,\d+)? \+\d|\*\*\* Begin Patch$)/m.test(text)) return patchLines(text)
  const lines = linesIn(text).map((line) => {
    const [prefix = '', number = ''] = NUMBERED.exec(line) ?? []
    return { margin: number && String(Number(number)), text: line.slice(prefix.length) }
  })
  const inOrder = lines.filter(({ margin }, index) => margin && Number(lines[index + 1]?.margin) === Number(margin) + 1)
  return inOrder.length >= Math.max(2, lines.length / 2) ? lines : undefined
}
