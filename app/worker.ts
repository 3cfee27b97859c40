// The entry of the server's worker threads. They run the route handlers whose work would hold up other requests.
import { parentPort } from 'node:worker_threads'
import { isTeam } from '@/lib/engine/team/settings'
import { answerRequest } from '@/lib/http/dispatch'
import { type Job, post } from '@/lib/http/worker/protocol'

/** The main thread's secrets, from every job so far: background work outlasts the job that began it. */
const known = new Set<string>()

async function answer({ url, method, headers, body, secrets, port }: Job): Promise<void> {
  const caller = new AbortController()
  port.on('message', () => caller.abort())
  // On a team server they are one person's, and have no bearing on what others send.
  if (!isTeam()) for (const secret of secrets) known.add(secret)

  const init = { method, headers, body, signal: caller.signal, duplex: 'half' }
  const response = await answerRequest(new Request(url, init), () => [...known, ...secrets])
  post(port, { status: response.status, headers: [...response.headers], body: response.body })
}

async function close(): Promise<void> {
  await globalThis.turnscopeShutdown?.()
  process.exit()
}

parentPort?.on('message', (job: Job | null) => void (job ? answer(job) : close()))
