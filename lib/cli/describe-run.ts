import type { RunSummary } from '../cost/summary'
import { formatCount, formatUsd, plural, preview } from '../text/format'
import { type Run, statusOf } from '../trace/run'
import { modelName } from '../trace/setup/model'
import { table } from './table'

const count = (tokens: number | null) => (tokens === null ? '–' : formatCount(tokens))

/** A run for a person at a terminal. */
export function describeRun(summary: RunSummary, run: Run): string {
  const { id, stopReason, answer, modelCalls, modelRetries, toolCalls, usage, estimatedUsage, costUsd } = summary
  const { choice, price } = run.main.setup.model
  const said = run.main.turns.at(-1)?.stopped?.message
  const about = usage?.inputTokens === estimatedUsage.inputTokens ? '' : '≈ '
  const totals = [
    ['Run', id],
    ['Stop reason', `${stopReason ?? statusOf(run)}${said ? `: ${said}` : ''}`],
    [
      'Model',
      `${modelName(choice)}, ${plural(modelCalls, 'call')}${modelRetries ? ` (${plural(modelRetries, 'retry', 'retries')})` : ''}`,
    ],
    ['Tokens', `${about}${count(estimatedUsage.inputTokens)} in, ${count(estimatedUsage.outputTokens)} out`],
    [
      'Cost',
      `${costUsd === null ? '' : about}${formatUsd(costUsd)}${price?.source === 'example' ? ' at an example price' : ''}`,
    ],
  ]
  const calls = toolCalls.map((call) => [
    preview(call.name, 30),
    preview(JSON.stringify(call.args ?? call.requestedArgs), 44),
    call.outcome,
    count(call.observationTokens),
    count(call.billedTokens),
    preview(call.observation ?? '', 44),
  ])
  const heading = ['Tool', 'Arguments', 'Outcome', 'Tokens', 'Billed', 'Observation']
  return [answer, calls.length > 0 && table([heading, ...calls]), table(totals)].filter(Boolean).join('\n\n')
}
