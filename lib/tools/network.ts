import { messageOf } from '../base/input-error'

/** `fetch` says only "fetch failed", and keeps the reason in its cause. */
export function reasonOf(error: unknown): string {
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause
  return cause instanceof Error ? reasonOf(cause) : messageOf(error)
}

/** What every provider accepts. Other images are kept, but not sent. */
export const isModelImage = (mediaType: string): boolean => /^image\/(png|jpeg|gif|webp)$/.test(mediaType)
