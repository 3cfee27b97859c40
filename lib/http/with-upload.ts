import { Readable } from 'node:stream'

/** Reads a request's body. A sender reads no answer until it has sent all, so the rest of a refused one is taken and dropped. */
export async function withUpload<T>(
  { body, signal }: Request,
  read: (bytes: AsyncIterable<Uint8Array>) => Promise<T>,
): Promise<T | Response> {
  const upload = Readable.from(body ?? [])
  try {
    return await read(upload.iterator({ destroyOnReturn: false }))
  } catch (error) {
    if (!signal.aborted) throw error
    return new Response(null, { status: 499 })
  } finally {
    upload.on('error', () => {}).resume()
  }
}
