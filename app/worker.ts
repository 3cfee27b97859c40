// The entry of the server's worker threads. They run the route handlers whose work would hold up other requests.
import { parentPort } from 'node:worker_threads'
import { sharedEngine } from '@/lib/server/route'
import { type Job, post } from '@/lib/server/worker/protocol'

type Handler = (request: Request, context: { params: Promise<Job['params']> }) => Promise<Response>

const known = new Set<string>()

async function answer({ folder, params, url, method, headers, body, secrets, port }: Job): Promise<void> {
  const caller = new AbortController()
  port.on('message', () => caller.abort())
  for (const secret of secrets) known.add(secret)
  // If the database cannot be opened, the handler says so.
  await sharedEngine().then(
    ({ pool }) => (pool.secretValues = () => [...known]),
    () => {},
  )

  const handlers: Record<string, Handler> = await import(`./${folder}/route.ts`)
  const init = { method, headers, body, signal: caller.signal, duplex: 'half' }
  const response = await handlers[method]?.(new Request(url, init), { params: Promise.resolve(params) })
  post(port, { status: response?.status ?? 405, headers: [...(response?.headers ?? [])], body: response?.body ?? null })
}

async function close(): Promise<void> {
  await globalThis.turnscopeShutdown?.()
  process.exit()
}

parentPort?.on('message', (job: Job | null) => void (job ? answer(job) : close()))
