import { formatCount, formatUsd, plural, preview } from '../../base/format'
import { sumOf } from '../../base/sum'
import { billOf } from '../../cost/bill'
import { totalWords } from '../../cost/bill-words'
import type { RunSummary } from '../../cost/summary'
import type { RunningProxy } from '../../proxy/start-proxy'
import { VENDORS } from '../../proxy/vendors'
import { listingOf } from '../../trace/listing/listing'
import type { Run } from '../../trace/run'
import { describeRun } from './describe-run'
import { table } from './printed'

export interface Recorded {
  summary: RunSummary
  run: Run
}

const MOST_LISTED = 20

const tokensOf = ({ estimatedUsage }: RunSummary) =>
  (estimatedUsage.inputTokens ?? 0) + (estimatedUsage.outputTokens ?? 0)

/** The bill of one run, or a row for each of several. The command has already printed its own answer. */
export function describeLaunch(runs: Recorded[]): string {
  const [first] = runs
  if (first && runs.length === 1) return describeRun({ ...first.summary, answer: null, toolCalls: [] }, first.run)
  const rows = runs
    .slice(0, MOST_LISTED)
    .map(({ summary, run }) => [
      summary.id,
      preview(listingOf(summary.id, run).title, 40),
      formatCount(summary.modelCalls),
      formatCount(tokensOf(summary)),
      totalWords(billOf(run), run),
    ])
  const total = (of: (summary: RunSummary) => number) => sumOf(runs, ({ summary }) => of(summary))
  const unpriced = total(({ costUsd }) => Number(costUsd === null))
  const about = runs.some(({ run }) => billOf(run).estimated) ? '≈ ' : ''
  const cost = unpriced === runs.length ? 'unknown' : about + formatUsd(total(({ costUsd }) => costUsd ?? 0))
  const all = [
    'All',
    plural(runs.length, 'run'),
    formatCount(total(({ modelCalls }) => modelCalls)),
    formatCount(total(tokensOf)),
    cost,
  ]
  const left =
    unpriced > 0 && unpriced < runs.length && `The cost leaves out ${plural(unpriced, 'run')} whose cost is unknown.`
  return [table([['Run', 'Message', 'Calls', 'Tokens', 'Cost'], ...rows, all]), left].filter(Boolean).join('\n')
}

/** Why a launch may have made no model call through the proxy. */
export function describeSilence({ other }: RunningProxy['counts'], exitCode: number): string {
  const variables = Object.values(VENDORS).map(({ variable }) => variable)
  const reasons = [
    exitCode !== 0 && `It ended with status ${exitCode}, perhaps before its first call.`,
    other > 0 &&
      `It made ${plural(other, 'other request')}, which passed unrecorded. Only Chat Completions, Responses, Anthropic Messages and Gemini's generateContent over HTTP are recorded.`,
    `It may set its own address, in its code, a settings file or a .env file. Have it read one of ${variables.join(', ')}.`,
    'It may use Azure, Bedrock or Vertex AI, whose clients read none of those.',
    'It may run in a container, or hand its work to a process that was running already. Use turnscope proxy for those.',
  ]
  return [
    'No model call came through the proxy, so nothing was recorded.',
    ...reasons.flatMap((reason) => (reason ? `- ${reason}` : [])),
  ].join('\n')
}
