import type { Check } from './check-schema'

// Only the types, so that a page can use this file without loading zod.
export type * from './check-schema'

export const failedCheck = (checks: readonly Check[]): Check | undefined =>
  checks.find((check) => check.status === 'failed')
