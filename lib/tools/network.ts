import { messageOf } from '../text/input-error'

/** The same response, with a body that fails once it passes the limit. */
export function limitBody(response: Response, megabytes: number): Response {
  if (!response.body) return response
  let left = megabytes * 2 ** 20
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      left -= chunk.length
      if (left < 0) throw new Error(`The response is larger than ${megabytes} MB`)
      stream.enqueue(chunk)
    },
  })
  return new Response(response.body.pipeThrough(limit), response)
}

/** `fetch` says only "fetch failed", and keeps the reason in its cause. */
export function reasonOf(error: unknown): string {
  const cause: unknown = error instanceof AggregateError ? error.errors[0] : error instanceof Error && error.cause
  return cause instanceof Error ? reasonOf(cause) : messageOf(error)
}

/** What every provider accepts. Other images are kept, but not sent. */
export const isModelImage = (mediaType: string): boolean => /^image\/(png|jpeg|gif|webp)$/.test(mediaType)
