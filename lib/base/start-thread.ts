import type { Worker, WorkerOptions } from 'node:worker_threads'

/**
 * Starts an entry that scripts/build-threads.js has bundled. Node finds it by name, so it does not matter where a bundler
 * has put the caller. The modules are loaded out of the bundlers' sight, or they would try to follow the path.
 */
export function startThread(entry: 'sandbox' | 'writer' | 'reader', options: WorkerOptions): Worker {
  const { Worker } = process.getBuiltinModule('node:worker_threads')
  const file = process
    .getBuiltinModule('node:module')
    .createRequire(import.meta.url)
    .resolve(`.turnscope/${entry}.cjs`)
  return new Worker(file, { execArgv: [], ...options })
}
