/** What a command has to say: `json` under `--json`, else `text`. Status 1 is a failed check or an unanswered turn, and 2 is input of which only some was good. A launched command's own status is passed on. */
export interface Printed {
  json: unknown
  text: string
  status?: number
}

/** Text from a model, a tool or a file must not steer the terminal, so control characters are shown as escapes. */
export const harmless = (text: string): string =>
  text
    .replaceAll('\r\n', '\n')
    .replace(
      /[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu,
      (code) => `\\u${code.charCodeAt(0).toString(16).padStart(4, '0')}`,
    )

export const note = (text: string): void => void process.stderr.write(`${harmless(text)}\n`)

export const warn = (message: string): void => note(`Turnscope: ${message}`)

export function print({ json, text, status = 0 }: Printed, asJson: boolean): void {
  process.stdout.write(`${harmless(asJson ? JSON.stringify(json, null, 2) : text)}\n`)
  process.exitCode = status
}

const isFigure = (cell: string): boolean => /^([≈≥] ?)?-?\$?[\d,.]+ ?(%|×|m?s)?$|^–?$/.test(cell)

/** Rows as aligned columns. A column of figures, under a heading or not, is aligned right. */
export function table(rows: readonly (readonly string[])[]): string {
  const columns = (rows[0] ?? []).map((_, index) => {
    const cells = rows.map((row) => row[index] ?? '')
    const width = cells.reduce((most, cell) => Math.max(most, cell.length), 0)
    return { width, right: index > 0 && cells.length > 1 && cells.slice(1).every(isFigure) }
  })
  const line = (row: readonly string[]) =>
    columns.map(({ width, right }, index) => (row[index] ?? '')[right ? 'padStart' : 'padEnd'](width)).join('  ')
  return rows.map((row) => line(row).trimEnd()).join('\n')
}
