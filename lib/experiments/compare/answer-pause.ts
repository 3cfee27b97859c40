import { isApprovalMandatory } from '../../guards/allowlist'
import type { Action } from '../../loop/interventions'
import { preview } from '../../base/format'
import { failureKey } from '../../trace/fold'
import type { Call } from '../../trace/run'
import { type Approve, isApproved } from './comparison'

function resultFor({ id, tool, requestedArgs, iteration }: Call): Action {
  const name = tool?.source.name ?? ''
  const answer = iteration.turn.setup.scenario.tools.find((other) => other.name === name)?.answer
  const recorded = (answer?.kind === 'hand' && answer.recorded) || []
  const same = recorded.findLast(({ args }) => failureKey(name, args) === failureKey(name, requestedArgs))
  if (same) return { type: 'answer', call: id, text: same.result, isError: same.isError }
  const known = [...new Set(recorded.map(({ args }) => JSON.stringify(args)))].join(', ')
  const text = known
    ? `There is no recorded result for these arguments. There are results for: ${preview(known, 600)}`
    : 'Nobody answers this tool during an experiment.'
  return { type: 'answer', call: id, text, isError: true }
}

/** What an experiment does where a run would wait for a person. */
export function answerPause(call: Call, waitsFor: string, approve: Approve): Action {
  if (waitsFor === 'result') return resultFor(call)
  const { id, tool, iteration } = call
  const { scenario } = iteration.turn.setup
  const approved = tool !== undefined && isApproved(tool, scenario, approve) && !isApprovalMandatory(tool, scenario)
  const note = approved ? undefined : 'This tool is not allowed to run in this experiment.'
  return { type: 'decide', call: id, approved, forRun: false, flag: "the experiment's setting", note }
}
