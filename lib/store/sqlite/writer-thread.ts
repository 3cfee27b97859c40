import { once } from 'node:events'
import type { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import { startThread } from '../../base/start-thread'
import type { Statement } from '../sql/statement'
import type { WriterSettings } from './writer-entry'

export interface WriterThread {
  /** One transaction. The next begins only once this thread has had its turn, so its own writes are never starved. */
  write(statements: Statement[]): Promise<void>
  close(): void
}

/** A second connection on a thread of its own, which starts with the first write and holds up no exit while idle. */
export function writerThread(settings: WriterSettings): WriterThread {
  let worker: Worker | undefined
  const queue = pLimit(1)
  let isClosed = false

  async function send(statements: Statement[]): Promise<void> {
    if (isClosed) throw new Error('The database is closed.')
    worker ??= startThread('writer', { workerData: settings }).on('error', () => {
      worker = undefined
    })
    worker.ref()
    worker.postMessage(statements)
    const [failure] = await once(worker, 'message')
    worker.unref()
    if (typeof failure === 'string') throw new Error(failure)
  }

  return {
    write: (statements) => queue(send, statements),
    close() {
      isClosed = true
      worker?.postMessage(null)
    },
  }
}
