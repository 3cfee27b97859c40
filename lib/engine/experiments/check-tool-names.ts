import { InputError } from '../../base/input-error'
import { type Approve, isApproved, writesOutside } from '../../experiments/compare/comparison'
import type { TaskCheck } from '../../experiments/compare/design'
import type { Scenario } from '../../scenario/scenario'
import type { ToolContract } from '../../scenario/tool'
import { WINDOW_TOOL } from '../../tools/window-tool'

/** A mistyped name would fail or pass every run, so it is refused. */
export function checkToolNames(checks: TaskCheck[], tools: ToolContract[], scenario: Scenario, approve: Approve): void {
  const named = checks.flatMap(({ called, notCalled, order, calledWith, maxCalls, after }) =>
    (order ?? [called ?? notCalled ?? (calledWith ?? maxCalls ?? after)?.tool]).map((name) => ({ name, after })),
  )
  for (const { name, after } of named) {
    if (name === undefined || (!after && name === WINDOW_TOOL)) continue
    const tool = tools.find((other) => other.name === name || (!after && other.source.name === name))
    if (!tool) throw new InputError(`A check names "${name}", which is not a tool here. Correct or remove it.`)
    if (after && (tool.source.kind === 'hand' || tool.source.kind === 'agent'))
      throw new InputError(`A check cannot run ${name}, which a person, a recording or a sub-agent answers.`)
    if (after && writesOutside(tool, scenario) && !isApproved(tool, scenario, approve))
      throw new InputError(
        `A check runs ${name}, which is not read-only. Allow it for this experiment (--approve all).`,
      )
  }
}
