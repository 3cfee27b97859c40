import type { Account } from '../../experiments/budget'
import type { Redactor } from '../../redaction/secrets'
import type { Script } from '../../scenario/script'
import type { Variant } from '../../scenario/variant'
import type { RunLabels } from '../../trace/labels/labels'
import type { ModelError } from '../../trace/reply'

declare global {
  /** The server's variables from before the web framework set its own, such as `NODE_ENV`. Programs inherit these. */
  var turnscopeEnvironment: NodeJS.ProcessEnv | undefined
}

export interface Starting {
  command: string[]
  env: Record<string, string | undefined>
  cwd: string
  /** Ends it, with all that it started. */
  signal: AbortSignal
}

export interface Exited {
  exitCode: number
  stdout: string
  stderr: string
}

export interface AgentStarting extends Starting {
  variant: Variant
  caps: { iterations?: number; costUsd?: number }
  labels: RunLabels
  redactor: Redactor
  /** With one, the scripted model answers, and no provider is called. */
  script?: Script
  /** Every model call is charged to it. The agent is ended when it has no room for one. */
  account: Account
}

export interface AgentExited extends Exited {
  /** The signal ended it. */
  isEnded: boolean
  runIds: string[]
  /** How many model calls the provider answered. */
  served: number
  /** Why the last model call failed, if it did. */
  failure?: ModelError
  /** What the proxy could not record or apply. */
  problems: string[]
}

/** Starts other people's programs. The proxy comes after the engine in the import order, so a way in hands this over. */
export interface Launcher {
  run(starting: Starting): Promise<Exited>
  /** Behind the proxy. Its runs are stored when this resolves. */
  launch(starting: AgentStarting): Promise<AgentExited>
}
