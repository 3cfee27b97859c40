export const tooLarge = (megabytes: number) => new Error(`The response is larger than ${megabytes} MB`)

/** The same response, with a body that fails once it passes the limit. */
export function limitBody(response: Response, megabytes: number): Response {
  if (!response.body) return response
  let left = megabytes * 2 ** 20
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, stream) {
      left -= chunk.length
      if (left < 0) throw tooLarge(megabytes)
      stream.enqueue(chunk)
    },
  })
  return new Response(response.body.pipeThrough(limit), response)
}
