/** This page's address with the run and step replaced. Whatever else it holds, such as a lesson, stays. */
export function addressWith(place: { run?: string; step?: string }): string {
  const url = new URL(location.href)
  for (const name of ['run', 'step'] as const) {
    const value = place[name]
    if (value === undefined) url.searchParams.delete(name)
    else url.searchParams.set(name, value)
  }
  return url.pathname + url.search
}

/** Where the playground shows a run. */
export const runAddress = (run: string, step?: string | number): string =>
  `/?${new URLSearchParams(step === undefined ? { run } : { run, step: String(step) })}`

/** Where two runs are shown side by side. Without `b`, the person chooses the second there. */
export const diffAddress = (a: string, b?: string): string => `/diff?${new URLSearchParams(b ? { a, b } : { a })}`
