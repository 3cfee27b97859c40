const isFigure = (cell: string): boolean => /^(≈ ?)?-?\$?[\d,.]+ ?(%|×|m?s)?$|^–?$/.test(cell)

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
