export interface Row {
  measure: string
  result: string
  target?: string
  /** Absent where there is no target. */
  holds?: boolean
}

export const quantile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * share + 0.5)]

export const median = (values: number[]): number => quantile(values, 0.5)

export const figure = (value: number, unit: string): string =>
  `${value.toLocaleString('en', { maximumSignificantDigits: 3 })} ${unit}`

export const atMost = (measure: string, value: number, limit: number, unit: string, note?: string): Row => ({
  measure,
  result: figure(value, unit) + (note ? ` (${note})` : ''),
  target: `at most ${figure(limit, unit)}`,
  holds: value <= limit,
})

export async function repeated<T>(times: number, work: (index: number) => Promise<T>): Promise<T[]> {
  const results: T[] = []
  for (let index = 0; index < times; index++) results.push(await work(index))
  return results
}

/** The median, in milliseconds. */
export async function time(work: () => Promise<unknown>, times = 5): Promise<number> {
  const taken = await repeated(times, async () => {
    const start = performance.now()
    await work()
    return performance.now() - start
  })
  return median(taken)
}

/** Markdown, padded as the formatter would, so that it can be pasted into docs/performance.md. */
export function tableOf(rows: Row[]): string {
  const verdict = (holds?: boolean) => (holds === undefined ? '' : holds ? 'met' : '**missed**')
  const head = ['Measure', 'Result', 'Target', 'Verdict']
  const body = rows.map(({ measure, result, target = '', holds }) => [measure, result, target, verdict(holds)])
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((cells) => cells[column].length)))
  return [head, widths.map((width) => '-'.repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n')
}

/** Times in milliseconds, of which nine in ten must be within the limit. */
export const typical = (measure: string, times: number[], limit: number): Row =>
  atMost(`${measure}, 9 times in 10`, quantile(times, 0.9), limit, 'ms', `median ${figure(median(times), 'ms')}`)
