import type { RequestContext } from '../../engine'
import { filesOf } from './agent-folders'
import type { CodingAgent } from './coding-agent'
import { followFiles } from './follow-files'

const MOST_PROBLEMS = 5

export interface FollowStatus {
  files: number
  waiting: number
  /** Why some files could not be read, the latest last. */
  problems: string[]
}

/** Follows the agents' usual folders until it is aborted, and tells each change in how that stands. */
export function followAgents(
  context: RequestContext,
  agents: CodingAgent[],
  signal: AbortSignal,
  onStatus: (status: FollowStatus) => void,
): Promise<void> {
  const problems = new Map<string, string>()
  let told = ''
  return followFiles(context, async () => agents.flatMap(filesOf), {
    signal,
    onOutcome: (name, outcome) => void ('error' in outcome ? problems.set(name, outcome.error) : problems.delete(name)),
    onCount(count) {
      const status = { ...count, problems: [...problems.values()].slice(-MOST_PROBLEMS) }
      if (told !== (told = JSON.stringify(status))) onStatus(status)
    },
  })
}
