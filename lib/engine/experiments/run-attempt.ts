import { textOf } from '../../base/content'
import { preview } from '../../base/format'
import { agentFailure, type AttemptEnd, type AttemptItem, joinCosts } from '../../experiments/attempt'
import type { Account } from '../../experiments/budget'
import type { Graded, GradedRun } from '../../experiments/compare/comparison'
import { taskChecksOf } from '../../experiments/compare/design'
import { judgePrompt, readJudgement } from '../../experiments/compare/grade'
import { type Asking, askOnce, promptContext } from '../../experiments/selection/ask-case'
import { itemAt } from '../../experiments/selection/selection'
import { STOPPED } from '../../models/reply/explain-error'
import { runLoop } from './run-loop'
import { runProgram } from './run-program'
import { type AttemptScope, inWorkspace, type Workspace } from './workspace'

interface TaskScope extends AttemptScope {
  account: Account
  judging: Omit<Asking, 'signal'> | null
}

/** A program may print a log of any length, and its answer stands at the end. */
const MOST_JUDGED_CHARS = 100_000

async function judge(asking: Asking, message: string, answer: string, criterion: string): Promise<AttemptEnd<Graded>> {
  const [reply, cost] = await askOnce(asking, promptContext(judgePrompt(message, answer, criterion)))
  if ('error' in reply)
    return { cost, failure: { ...reply.error, message: `The judge failed. ${reply.error.message}` } }
  const why = preview(textOf(reply.parts), 300)
  const passed = readJudgement(textOf(reply.parts))
  if (passed !== undefined)
    return { cost, result: { check: `Model-judged: ${preview(criterion)}`, passed, why, judged: true } }
  const problem = `The judge gave neither PASS nor FAIL, so choose a stronger one. It said: ${why}`
  return { cost, failure: { kind: 'reply', message: problem, retryable: false } }
}

async function tryIn(workspace: Workspace, scope: TaskScope, item: AttemptItem): Promise<AttemptEnd<GradedRun>> {
  const { spec, judging, signal, account } = scope
  const { design } = spec
  const task = itemAt(design.tasks, item.case)
  const wanted = taskChecksOf(design, task).map(workspace.placed)
  const setUp = design.setup && (await workspace.check(design.setup))
  if (setUp && !setUp.passed)
    return {
      cost: account.paid,
      failure: signal.aborted ? STOPPED : agentFailure(`The setup command failed: ${setUp.why}`),
    }

  const ran = await (design.command ? runProgram(scope, item, workspace, wanted) : runLoop(scope, item, wanted))
  if ('failure' in ran) return ran
  const { measured, answer, checks, excuse } = ran
  const hasPassed = () => checks.every(({ passed }) => passed)
  let cost = measured.bill
  for (const { run } of wanted) if (run) checks.push(await workspace.check(run))
  if (signal.aborted && wanted.some(({ after, run }) => after ?? run)) return { cost, failure: STOPPED }

  let judged: GradedRun['judge']
  for (const { judge: criterion } of wanted) {
    // The judge costs money, and is not asked about a run that has failed already.
    if (!criterion || !judging || !hasPassed()) continue
    const verdict = await judge({ ...judging, signal }, task.message, answer.slice(-MOST_JUDGED_CHARS), criterion)
    cost = joinCosts(cost, verdict.cost)
    if ('failure' in verdict) return { cost, failure: verdict.failure }
    judged = judged ? joinCosts(judged, verdict.cost) : verdict.cost
    checks.push(verdict.result)
  }
  if (excuse && !hasPassed()) return { cost, failure: excuse }
  return { cost, result: { ...measured, passed: hasPassed(), checks, judge: judged } }
}

/** One attempt: `setup`, the agent, and then its checks. */
export const runTask = (scope: TaskScope, item: AttemptItem): Promise<AttemptEnd<GradedRun>> =>
  inWorkspace(scope, itemAt(scope.spec.design.tasks, item.case).message, (workspace) =>
    tryIn(workspace, { ...scope, context: workspace.context }, item),
  )
