import type { Interval } from './statistics'

export const formatRate = (rate: number | null): string => {
  if (rate === null) return '–'
  // A rate that is not quite none or all never reads as if it were.
  if (rate > 0 && rate < 1 && Math.round(rate * 100) % 100 === 0)
    return `${Math.min(Math.max(rate * 100, 0.1), 99.9).toFixed(1)}%`
  return `${(rate * 100).toFixed(0)}%`
}

/** A difference of rates, in percentage points and with its sign. */
export function formatPoints(change: number): string {
  const points = Math.round(change * 100)
  return `${points > 0 ? '+' : points < 0 ? '−' : ''}${Math.abs(points)}`
}

export const formatInterval = (interval: Interval | null, format: (value: number) => string = formatRate): string =>
  interval ? `${format(interval[0])} to ${format(interval[1])}` : 'too few cases for an interval'

/** Outside text on one line of Markdown, where it can be no link, image, tag or table border. */
const markdownText = (text: string): string =>
  text.replace(/\s+/g, ' ').replace(/[\\`*[\]<>|&~]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&')

function markdownTable([heading = [], ...rows]: string[][]): string {
  const line = (cells: readonly string[]) => `| ${cells.map(markdownText).join(' | ')} |`
  return [line(heading), line(heading.map(() => '---')), ...rows.map(line)].join('\n')
}

/** A paragraph, or a table whose first row is its heading. */
export type Block = string | string[][]

export const blockMarkdown = (block: Block): string =>
  typeof block === 'string' ? markdownText(block) : markdownTable(block)

export const markdownOf = (title: string, blocks: Block[]): string =>
  `# ${markdownText(title)}\n\n${blocks.map(blockMarkdown).join('\n\n')}\n`
