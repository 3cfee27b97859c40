// The entry of the writer thread. Each message is one transaction, and null closes it. scripts/build-threads.js bundles it.
import { parentPort, workerData } from 'node:worker_threads'
import { messageOf } from '../../base/input-error'
import type { Statement } from '../sql/statement'
import { connect, type Connection } from './connect'

export interface WriterSettings {
  file: string
  pragmas: string
}

const { file, pragmas }: WriterSettings = workerData
let connection: Connection | undefined

parentPort?.on('message', (statements: Statement[] | null) => {
  if (!statements) {
    connection?.close()
    return parentPort?.close()
  }
  try {
    if (!connection) (connection = connect(file)).exec(pragmas)
    connection.write(() => statements.forEach((statement) => connection?.change(...statement)))
    parentPort?.postMessage(null)
  } catch (error) {
    parentPort?.postMessage(messageOf(error))
  }
})
