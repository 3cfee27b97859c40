import { addThread, isBusy, type LiveRequest, type LiveRun, type LiveThread } from './live-run'
import { callThatAsked, freeCalls, hasSystemOf, hasTools, hasToolsOf, isAbout, questionIn } from './relatives'
import { branchFrom } from './write-call'

const usesTools = ({ draft }: LiveThread) => draft.wanted.catalog.length > 0

/** The thread for a request that repeats all of `thread`. One that asks for a summary or a suggestion does not go on with it. */
export function threadAfter(request: LiveRequest, thread: LiveThread): LiveThread {
  const isSetApart = !request.continues && usesTools(thread) && !hasTools(request) && !hasSystemOf(request, thread)
  const isAside = request.isAside || (request.session && isSetApart && request.messages.at(-1)?.role === 'user')
  if (!isAside || (thread.draft.name !== undefined && thread.last?.reply.error !== undefined)) return thread
  const branch = addThread(thread.run)
  if (thread.draft.name === undefined) branchFrom(branch, thread)
  return branch
}

function subAgentOf(request: LiveRequest, threads: LiveThread[], isApart: (parent: LiveThread) => boolean) {
  for (const parent of threads) {
    const call = callThatAsked(request, parent)
    if (call && isApart(parent)) return addThread(parent.run, { call, thread: parent.draft })
  }
  return undefined
}

/** The thread for a request that continues none, in the run of its session. Undefined if that run is only a side request. */
export function threadInSession(request: LiveRequest, run: LiveRun): LiveThread | undefined {
  const [main] = run.threads
  if (!main || (run.lone && hasTools(request))) return undefined
  if (request.isAside) return addThread(run)
  if (request.agent !== undefined) {
    const own = run.threads.find(({ agentId, pending }) => agentId === request.agent && !pending)
    const [call, other] = freeCalls(main)
    const sole = call && !other ? { call, thread: main.draft } : undefined
    return own ?? subAgentOf(request, run.threads, () => true) ?? addThread(run, sole)
  }
  const isAlike = (thread: LiveThread) =>
    hasToolsOf(request, thread) && (hasTools(request) || hasSystemOf(request, thread))
  const subAgent = request.continues
    ? undefined
    : subAgentOf(request, run.threads, (parent) => !isAlike(parent) || !hasSystemOf(request, parent))
  // What is left goes on with the main thread after its context was compacted, cleared or wound back.
  const goesOn = request.continues !== undefined || isAlike(main) || (hasTools(request) && !isBusy(main))
  return subAgent ?? (goesOn && !main.pending ? main : addThread(run))
}

/** The thread for a request that continues none and names no session. Undefined if it belongs to none of these runs. */
export function threadAmong(request: LiveRequest, runs: LiveRun[]): LiveThread | undefined {
  // One that is set up alike is another conversation, whose question this one happens to pass to a tool.
  const isApart = (parent: LiveThread) => !hasSystemOf(request, parent) || !hasToolsOf(request, parent)
  const subAgent = subAgentOf(
    request,
    runs.flatMap(({ threads }) => threads),
    isApart,
  )
  if (subAgent || hasTools(request)) return subAgent
  const hosts = runs.filter(
    ({ threads: [main] }) => main && usesTools(main) && isAbout(request, questionIn(main.context)),
  )
  const [host] = hosts.toSorted((a, b) => a.threads.length - b.threads.length)
  return host && addThread(host)
}
