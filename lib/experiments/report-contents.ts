import type { ExportFormat } from './experiment'

const ROWS = 'a row for each attempt, with its message, answer and figures'

/** What a report's file holds, for whoever is about to share it. */
export function reportContents(format: ExportFormat, everything: boolean): string {
  if (format === 'md') return 'It holds the summary, which may quote messages and answers.'
  if (format === 'html') return 'It is one page that needs nothing else, and quotes messages and answers.'
  if (format === 'csv') return `It holds ${ROWS}.`
  const leftOut = everything
    ? 'Only keys and withheld answers are left out.'
    : "It leaves out keys, withheld answers, people's private text, and the scenario's data, documents and recorded results."
  return `It holds ${ROWS}, and the set-up with its prompts and tools. ${leftOut}`
}
