import { formatMs } from '../../base/format'
import { agentFailure, type AttemptItem, larger } from '../../experiments/attempt'
import type { Account } from '../../experiments/budget'
import { agentOf } from '../../experiments/command/programs'
import { secondsOf, type TaskCheck } from '../../experiments/compare/design'
import { gradeOutcome } from '../../experiments/compare/grade'
import { measureLaunch, type Ran } from '../../experiments/compare/measure-run'
import { itemAt } from '../../experiments/selection/selection'
import { sleep, systemClock } from '../../loop/clock'
import { STOPPED } from '../../models/reply/explain-error'
import type { StopReason } from '../../trace/events'
import { labelsFrom } from '../../trace/labels/labels'
import { isCap } from '../../trace/listing/rollup'
import { loadRun } from '../runs/runs'
import type { AgentExited } from './launcher'
import { type AttemptScope, lastWordsOf, type Workspace } from './workspace'

/** Starts the agent, and ends it at its time cap. The time that it waits for the spending limit is not its own. */
async function launched(
  { context, spec, signal }: AttemptScope,
  item: AttemptItem,
  workspace: Workspace,
  account: Account,
) {
  const { design } = spec
  const variant = itemAt(design.variants, item.variant)
  const launcher = await workspace.launcher()
  const timer = new AbortController()
  const start = performance.now()
  const ownMs = () => performance.now() - start - account.waitedMs()
  async function watch(): Promise<void> {
    for (let left; !timer.signal.aborted && (left = secondsOf(design) * 1000 - ownMs()) > 0;)
      await sleep({ clock: systemClock, signal: timer.signal }, Math.max(left, 20))
    timer.abort()
  }
  const stop = () => timer.abort()
  signal.addEventListener('abort', stop)
  void watch()
  try {
    signal.throwIfAborted()
    const exited = await launcher.launch({
      ...workspace.starting(agentOf(design, variant)),
      variant,
      account,
      redactor: context.redactor,
      script: design.scripted?.script,
      caps: design.caps ?? {},
      labels:
        labelsFrom(Object.entries({ experiment: spec.name, variant: itemAt(spec.variants, item.variant).name })) ?? {},
      signal: timer.signal,
    })
    return { ...exited, ms: ownMs() }
  } finally {
    signal.removeEventListener('abort', stop)
    stop()
  }
}

function whyUnseen({ context }: AttemptScope, { exitCode, stdout, stderr, isEnded }: AgentExited, ms: number): string {
  const ending = isEnded ? `was ended after ${formatMs(ms)}` : `exited with ${exitCode}`
  const said = lastWordsOf(context, stderr.trim() || stdout)
  return `The agent ${ending}, and made no model call through the proxy. It must take its address from OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL.${said && ` It printed: ${said}`}`
}

/** One attempt by the person's own program, behind the proxy. Its answer is its standard output. */
export async function runProgram(
  scope: AttemptScope & { account: Account },
  item: AttemptItem,
  workspace: Workspace,
  wanted: TaskCheck[],
): Promise<Ran> {
  const { context, signal, account } = scope
  const exited = await launched(scope, item, workspace, account).catch((error: unknown) => {
    if (!signal.aborted) throw error
  })
  if (!exited) return { cost: account.paid, failure: STOPPED }
  const { runIds, served, failure, exitCode, problems, isEnded, ms } = exited
  for (const id of runIds) await context.store.experiments.markRun(id)
  const runs = await Promise.all(runIds.map(async (id) => ({ id, run: await loadRun(context, id) })))

  const answer = context.redactor.redact(exited.stdout.trim()).value
  const measured = measureLaunch(runs, answer)
  const cost = larger(account.paid, measured?.bill)
  if (signal.aborted || account.limited) return { cost, failure: STOPPED }
  if (served === 0) return { cost, failure: failure ?? agentFailure(whyUnseen(scope, exited, ms)) }
  if (!measured || measured.modelCalls < served)
    return {
      cost,
      failure: agentFailure(
        `Some of the agent’s calls were not recorded, so its bill is unknown. ${problems.join(' ')}`,
      ),
    }

  const stops = runs.flatMap(({ run }) => run.main.turns.flatMap(({ stopped }) => stopped?.reason ?? []))
  const stop: StopReason = isEnded ? 'time-cap' : (stops.find(isCap) ?? 'answered')
  const calls = runs.flatMap(({ run }) => [...run.calls.values()])
  const exit = stop === 'answered' ? { code: exitCode, said: lastWordsOf(context, exited.stderr) } : undefined
  return {
    measured: { ...measured, stop, ms, exitCode, problems: problems.length > 0 ? problems : undefined },
    answer,
    checks: gradeOutcome({ stop, answer, calls, exit }, wanted),
    // A request that the provider refuses, or a context that overflows, may be the variant's doing.
    excuse: failure?.kind === 'request' || failure?.kind === 'context' ? undefined : failure,
  }
}
