import { once } from 'node:events'
import { Worker } from 'node:worker_threads'
import pLimit from 'p-limit'
import { z } from 'zod'
import { type JsonObject, textContent } from '../../base/content'
import { errorResult, type ToolResult } from '../tool'
import { evaluate, type Job } from './evaluate'
import { PRELUDE } from './prelude'

const MEGABYTES = 64
const MAX_LOG_CHARACTERS = 100_000
const inTurn = pLimit(16)

// Bundlers disagree about worker files, so the worker is a string. It finds QuickJS by Node's own rules, starting from
// this module: in node_modules in a checkout, and in dist/node_modules, where the build puts it, in the package.
const WORKER = `
  const { parentPort, workerData: { from, job } } = require('node:worker_threads')
  const load = require('node:module').createRequire(from)
  const evaluate = ${evaluate.toString()}
  evaluate(load('quickjs-emscripten-core'), load('@jitl/quickjs-singlefile-cjs-release-sync').default, job)
    .then((outcome) => parentPort.postMessage(outcome))`

const Reply = z.tuple([z.object({ log: z.string(), result: z.string().optional(), error: z.string().optional() })])

async function inWorker(job: Job, signal: AbortSignal) {
  signal.throwIfAborted()
  const worker = new Worker(WORKER, {
    eval: true,
    workerData: { from: import.meta.url, job },
    env: {},
    execArgv: [],
    // QuickJS must reach its own stack limit before the thread does.
    resourceLimits: { stackSizeMb: 32 },
  })
  try {
    return Reply.parse(await once(worker, 'message', { signal }))[0]
  } finally {
    await worker.terminate()
  }
}

/**
 * Runs code in a new QuickJS on a thread of its own, until it ends or `signal` aborts. The code sees `args` and
 * `console`. Its result is what it returns, or else its last value; a function is called with `args`.
 */
export async function runJavaScript(code: string, args: JsonObject, signal: AbortSignal): Promise<ToolResult> {
  const job = {
    code,
    args: JSON.stringify(args),
    prelude: PRELUDE,
    megabytes: MEGABYTES,
    maxLogCharacters: MAX_LOG_CHARACTERS,
  }
  const { log, result, error } = await inTurn(inWorker, job, signal)
  if (error?.startsWith('InternalError: out of memory'))
    return errorResult('out_of_memory', `${log}The code needs more than ${MEGABYTES} MB of memory.`)
  if (error !== undefined) return errorResult('code_error', log + error)
  if (result !== undefined) return { content: textContent(log + result) }
  return { content: textContent(log.trimEnd() || 'The code returned and printed nothing.') }
}
