/* oxlint-disable unicorn/require-post-message-target-origin -- a thread has no origin */
import { once } from 'node:events'
import { connect, type Connection, type Statement } from './connect'

interface Settings {
  from: string
  file: string
  pragmas: string
}

/** The thread's whole program. It is run from its source, since the app and the command line are bundled apart. */
function serve(open: typeof connect): void {
  const { parentPort, workerData } = process.getBuiltinModule('node:worker_threads')
  const { from, file, pragmas }: Settings = workerData
  let connection: Connection | undefined
  parentPort?.on('message', (statements: Statement[] | null) => {
    if (!statements) {
      connection?.close()
      return parentPort.close()
    }
    try {
      if (!connection) (connection = open(from, file)).exec(pragmas)
      connection.write((write) => statements.forEach((statement) => write(...statement)))
      parentPort.postMessage(null)
    } catch (error) {
      parentPort.postMessage(String(error instanceof Error ? error.message : error))
    }
  })
}

export interface WriterThread {
  /** One transaction. The next begins only once this thread has had its turn, so its own writes are never starved. */
  write(statements: Statement[]): Promise<void>
  close(): void
}

/** A second connection on a thread of its own, which starts with the first write and holds up no exit while idle. */
export function writerThread(settings: Settings): WriterThread {
  const { Worker } = process.getBuiltinModule('node:worker_threads')
  let worker: InstanceType<typeof Worker> | undefined
  let last: Promise<unknown> = Promise.resolve()
  let isClosed = false

  async function send(statements: Statement[]): Promise<void> {
    if (isClosed) throw new Error('The database is closed.')
    const source = `(${serve.toString()})(${connect.toString()})`
    worker ??= new Worker(source, { eval: true, execArgv: [], workerData: settings }).on('error', () => {
      worker = undefined
    })
    worker.ref()
    worker.postMessage(statements)
    const [failure] = await once(worker, 'message')
    worker.unref()
    if (typeof failure === 'string') throw new Error(failure)
  }

  return {
    write(statements) {
      const done = last.then(() => send(statements))
      last = done.catch(() => {})
      return done
    },
    close() {
      isClosed = true
      worker?.postMessage(null)
    },
  }
}
