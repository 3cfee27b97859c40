import { reasonOf } from '../../base/input-error'
import { MAX_BODY_MEGABYTES } from '../encoding'
import type { Reply } from '../send'
import { type Heard, HUNG_UP } from './read-reply'

/** Sends a request and gives its reply untouched, while `heard` fills. `onEnd` is called once, however it ends. */
export async function overhear<Request extends { signal: AbortSignal }>(
  request: Request,
  send: (request: Request) => Promise<Reply>,
  heard: Heard,
  onEnd: () => void,
): Promise<Reply> {
  const { signal } = request
  let isOver = false
  function end(failure?: string): void {
    if (isOver) return
    isOver = true
    signal.removeEventListener('abort', hangUp)
    heard.failure = failure
    onEnd()
  }
  const hangUp = () => end(HUNG_UP)
  const fail = (error: unknown) =>
    end(
      signal.aborted
        ? HUNG_UP
        : `The connection to the provider failed: ${reasonOf(error).replace('aborted', 'it was closed')}`,
    )

  async function* passOn(body: Reply['body']) {
    let left = MAX_BODY_MEGABYTES * 2 ** 20
    try {
      for await (const chunk of body) {
        if ((left -= chunk.length) > 0) heard.chunks.push(chunk)
        heard.times?.push(performance.now())
        yield chunk
      }
      end()
    } catch (error) {
      fail(error)
      throw error
    } finally {
      hangUp()
    }
  }

  signal.addEventListener('abort', hangUp)
  try {
    const reply = await send(request)
    heard.head = reply
    return { ...reply, body: passOn(reply.body) }
  } catch (error) {
    fail(error)
    throw error
  }
}
