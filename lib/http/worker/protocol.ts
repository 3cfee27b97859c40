import { ReadableStream as NodeStream } from 'node:stream/web'
import type { MessagePort } from 'node:worker_threads'

/** A worker for each, so that a long export never holds up an import. */
export type Lane = 'reading' | 'importing'

/** A request on its way to a worker. Closing `port` calls it off. */
export interface Job {
  url: string
  method: string
  headers: [string, string][]
  body: ReadableStream<Uint8Array> | null
  /** Those that only the main thread knows, to be removed from what is stored. */
  secrets: string[]
  port: MessagePort
}

/** What the worker posts to the job's port. */
export interface JobAnswer {
  status: number
  headers: [string, string][]
  body: ReadableStream<Uint8Array> | null
}

/** A piece is copied whole as it crosses to another thread, which holds that thread up. */
const PIECE_BYTES = 1 << 20

async function* piecesOf(body: ReadableStream<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const chunk of body)
    for (let start = 0; start < chunk.length; start += PIECE_BYTES)
      yield new Uint8Array(chunk.subarray(start, start + PIECE_BYTES))
}

/** Posts a job or its answer. The body follows as the other thread reads it. */
export function post(to: Pick<MessagePort, 'postMessage'>, message: Job | JobAnswer): void {
  const body = message.body && NodeStream.from(piecesOf(message.body))
  to.postMessage({ ...message, body }, [...(body ? [body] : []), ...('port' in message ? [message.port] : [])])
}
