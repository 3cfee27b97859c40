import { once } from 'node:events'
import type { Worker as Thread } from 'node:worker_threads'
import { requestContext } from '../../engine/engine'
import type { Caller } from '../../engine/team/caller'
import { sharedEngine } from '../shared-engine'
import { type JobAnswer, type Lane, post } from './protocol'

// Out of the bundler's sight, since the worker's file is built apart from the web app.
const { MessageChannel, Worker } = process.getBuiltinModule('node:worker_threads')

declare global {
  /** The worker's built file. The launcher sets it, so in development and in tests all work stays on one thread. */
  var turnscopeWorkerFile: string | undefined
  var turnscopeWorkers: Map<Lane, Running> | undefined
}

/** A worker holds a tokenizer and its last run, so one that is idle is let go. */
const IDLE_MS = 60_000

interface Running {
  thread: Thread
  /** Aborted, with the cause, if the thread dies. */
  alive: AbortSignal
  jobs: number
  idleTimer?: NodeJS.Timeout
}

const workers = (globalThis.turnscopeWorkers ??= new Map<Lane, Running>())

function workerFor(lane: Lane, file: string): Running {
  const known = workers.get(lane)
  if (known) return known
  const life = new AbortController()
  const running = { thread: new Worker(file, { execArgv: [] }), alive: life.signal, jobs: 0 }
  function end(cause: unknown): void {
    if (workers.get(lane) === running) workers.delete(lane)
    life.abort(cause)
  }
  running.thread.on('exit', () => end(new Error('Its worker thread ended.'))).unref()
  running.thread.on('error', (error: NodeJS.ErrnoException) =>
    end(
      error.code === 'ERR_WORKER_OUT_OF_MEMORY'
        ? new Error(
            'It ran out of memory. Split the file, or start Turnscope with NODE_OPTIONS=--max-old-space-size=4096.',
          )
        : error,
    ),
  )
  workers.set(lane, running)
  return running
}

function release(lane: Lane, running: Running): void {
  if (--running.jobs > 0) return
  running.idleTimer = setTimeout(() => {
    if (workers.get(lane) === running) workers.delete(lane)
    running.thread.postMessage(null)
  }, IDLE_MS).unref()
}

/** Has a worker thread answer a request, with the same route handler and a database connection of its own. */
async function inWorker(file: string, lane: Lane, request: Request, secrets: string[]): Promise<Response> {
  const running = workerFor(lane, file)
  const { thread, alive } = running
  clearTimeout(running.idleTimer)
  running.jobs++
  const { port1: port, port2 } = new MessageChannel()
  request.signal.addEventListener('abort', () => port.postMessage(null))
  function finish(): void {
    port.close()
    release(lane, running)
  }

  try {
    const { url, method, body } = request
    post(thread, { url, method, headers: [...request.headers], body, port: port2, secrets })
    const [answer]: JobAnswer[] = await once(port, 'message', { signal: alive })
    const { readable, writable } = new TransformStream<Uint8Array>()
    void (answer?.body?.pipeTo(writable, { signal: alive }) ?? Promise.resolve()).then(finish, finish)
    return new Response(answer?.body && readable, answer)
  } catch (error) {
    finish()
    throw alive.aborted ? alive.reason : error
  }
}

/**
 * A worker's answer, if the request is one that would hold up others. Work on a small run is over sooner than a worker
 * starts, and a route that names no run may read any.
 */
export async function offloaded(
  request: Request,
  lane: Lane | undefined,
  caller?: Caller,
  run?: string,
): Promise<Response | undefined> {
  const file = globalThis.turnscopeWorkerFile
  if (!file || !lane) return undefined
  const { store, pool } = requestContext(await sharedEngine(caller?.project.id), undefined, undefined, caller)
  if (lane === 'importing' || (await store.hasLargeRun(run))) return inWorker(file, lane, request, pool.secretValues())
}
