import { type Bill, billOf, shareOf } from '../../cost/bill'
import {
  billLines,
  carriageOf,
  formatShare,
  hasMoney,
  priceNote,
  recordedIn,
  totalWords,
  unpricedModel,
} from '../../cost/bill-words'
import type { Amount } from '../../cost/call-bill'
import { FAT, SLICE_POLICY } from '../../cost/fat'
import { findingsOf, isQuickToSlice } from '../../cost/findings'
import type { RunSummary } from '../../cost/summary'
import { resizedUnder } from '../../engine/what-if/what-if-policy'
import { costWords } from '../../cost/prices/price-words'
import { formatCount, formatUsd, plural, preview } from '../../base/format'
import { parsePolicy } from '../../policies/policy'
import { isUnscripted } from '../../trace/answer'
import { argumentLine } from '../../trace/words/main-argument'
import { type Run, statusOf } from '../../trace/run'
import { modelName } from '../../scenario/model'
import { table } from './printed'

const count = (tokens: number | null) => (tokens === null ? '–' : formatCount(tokens))

const UNSCRIPTED_HINT =
  'To play the model yourself, run it with --model human. To ask a real one, run it with --model PROVIDER:ID.'

const MOST_OBSERVATIONS = 5

function describeBill(bill: Bill, run: Run): (string | false)[] {
  if (bill.tokens === 0) return []
  const money = (cell: string) => (hasMoney(bill) ? [cell] : [])
  const heading = ['Tokens', ...money('Cost'), 'Share']
  const figures = (amount: Amount) => [
    formatCount(amount.tokens),
    ...money(costWords(amount)),
    formatShare(shareOf(amount, bill)),
  ]
  const lines = billLines(bill).map(({ label, within, amount }) => [within ? `  ${label}` : label, ...figures(amount)])
  const costliest = recordedIn(bill)
    .filter(({ sends }) => sends > 0)
    .slice(0, MOST_OBSERVATIONS)
    .map((observation) => {
      const { request, observed } = observation.call
      const name = `${preview(request.name, 30)}${observed?.outcome === 'ok' ? '' : ` (${observed?.outcome})`}`
      return [name, formatCount(carriageOf(observation).each), formatCount(observation.sends), ...figures(observation)]
    })
  const isSliced = bill.observations.some(({ size }) => size >= FAT) && isQuickToSlice(bill)
  const slices = isSliced ? resizedUnder(run, parsePolicy(SLICE_POLICY)) : undefined
  const findings = findingsOf(bill, slices).map(({ text }) => `- ${text}`)
  return [
    table([['Bill', ...heading], ...lines]),
    costliest.length > 0 && table([['Costliest observations', 'Each send', 'Sends', ...heading], ...costliest]),
    findings.length > 0 && ['Findings', ...findings].join('\n'),
  ]
}

/** A run for a person at a terminal. */
export function describeRun(summary: RunSummary, run: Run): string {
  const { id, stopReason, answer, modelCalls, modelRetries, toolCalls, usage, estimatedUsage } = summary
  const { choice } = run.main.setup.model
  const bill = billOf(run)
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
    ['Cost', totalWords(bill, run)],
    ['Price', priceNote(bill, run)],
    ...(unpricedModel(bill, run)?.id
      ? [['', 'Try turnscope prices update, or turnscope prices set MODEL IN,OUT']]
      : []),
  ]
  const ifAgents = (cell: string) => (toolCalls.some(({ agentCostUsd }) => agentCostUsd) ? [cell] : [])
  const calls = toolCalls.map((call) => [
    preview(call.name, 30),
    argumentLine(call.args ?? call.requestedArgs, '', 44),
    call.outcome,
    count(call.sentTokens),
    count(call.billedTokens),
    ...ifAgents(call.agentCostUsd === null ? '–' : formatUsd(call.agentCostUsd)),
    preview(call.observation ?? '', 44),
  ])
  const heading = ['Tool', 'Argument', 'Outcome', 'Each send', 'Billed', ...ifAgents('Sub-agent'), 'Observation']
  const last = run.main.turns.at(-1)
  const hint = last && isUnscripted(last) && UNSCRIPTED_HINT
  return [answer, hint, calls.length > 0 && table([heading, ...calls]), ...describeBill(bill, run), table(totals)]
    .filter(Boolean)
    .join('\n\n')
}
