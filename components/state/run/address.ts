import { createSerializer, parseAsString, parseAsStringLiteral } from 'nuqs'

export const RUN_PARAMS = {
  run: parseAsString,
  step: parseAsString,
  view: parseAsStringLiteral(['graph', 'table']),
  sort: parseAsString,
  find: parseAsString,
}

export const withRun = createSerializer(RUN_PARAMS)

/** Where the playground shows a run. */
export const runAddress = (run: string, step?: string | number): string => withRun('/', { run, step: step?.toString() })

/** Where two runs are shown side by side. Without `b`, the person chooses the second there. */
export const diffAddress = (a: string, b?: string): string => `/diff?${new URLSearchParams(b ? { a, b } : { a })}`
