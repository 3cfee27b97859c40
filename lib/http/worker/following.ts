import { once } from 'node:events'
import { dirname, join } from 'node:path'
import { messageOf } from '../../base/input-error'
import type { RequestContext } from '../../engine/engine'
import type { CodingAgent } from '../../engine/imports/files/coding-agent'
import type { FollowStatus } from '../../engine/imports/files/follow-agents'

// Out of the bundler's sight, since the thread's file is built apart from the web app.
const { Worker } = process.getBuiltinModule('node:worker_threads')

declare global {
  var turnscopeFollowing: { agents: string; stopping: AbortController; status?: FollowStatus } | undefined
}

type Follow = typeof import('../../engine/imports/files/follow-agents').followAgents

/** Reading a long session would hold up every request, so the built server does it on a thread. */
const followOnThread: Follow = async (context, agents, signal, onStatus) => {
  const worker = globalThis.turnscopeWorkerFile
  if (!worker)
    return (await import('../../engine/imports/files/follow-agents')).followAgents(context, agents, signal, onStatus)
  const thread = new Worker(join(dirname(worker), 'follower.js'), { execArgv: [], workerData: agents })
  signal.addEventListener('abort', () => thread.postMessage(null))
  thread.on('message', onStatus).unref()
  await once(thread, 'exit')
}

/** Has this server follow exactly these agents. Gives how that stands, once the folders have been listed. */
export function keepFollowing(context: RequestContext, agents: CodingAgent[]): FollowStatus | undefined {
  const before = globalThis.turnscopeFollowing
  if (before?.agents === agents.join()) return before.status
  before?.stopping.abort()
  const now: typeof before = { agents: agents.join(), stopping: new AbortController() }
  globalThis.turnscopeFollowing = now
  if (agents.length === 0) return undefined
  const signal = AbortSignal.any([now.stopping.signal, context.closing])
  followOnThread(context, agents, signal, (status) => (now.status = status)).catch((error: unknown) => {
    const problem = `Following has stopped: ${messageOf(error)}. Start Turnscope again to resume it.`
    now.status = { files: now.status?.files ?? 0, waiting: 0, problems: [problem] }
  })
}
