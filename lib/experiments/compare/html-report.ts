import { formatCount, plural } from '../../base/format'
import { groupBy } from '../../base/sum'
import { utcDayOf } from '../../base/utc-day'
import { type Attempt, settledInOrder } from '../attempt'
import { blockHtml, element, escapeMarkup, htmlPage, tableHtml } from '../report-html'
import { verdictPartsOf } from '../verdict/verdict'
import type { CompareExperiment, GradedRun } from './comparison'
import type { CompareReport } from './report'
import { figureRowsOf, notesOf, runCostOf, statusOf, warningsOf } from './report-words'

function attemptHtml(attempt: Attempt<GradedRun>, report: CompareReport): string {
  if ('failure' in attempt) return element('p', `No result. ${attempt.failure.message}`, 'muted')
  const { result } = attempt
  const { run, passed, answer, checks, modelCalls, toolCalls, bill } = result
  const lines = [
    element('p', answer ?? 'No answer.'),
    ...checks.map(({ check, passed: held, why }) =>
      element('p', `${held ? '✓' : '✗'} ${check}${why ? ` (${why})` : ''}`, held ? 'passed' : 'failed'),
    ),
    element(
      'p',
      `${plural(modelCalls, 'model call')}, ${plural(toolCalls, 'tool call')}, ${plural(bill.tokens, 'token')}. Run ${run}`,
      'muted',
    ),
  ]
  const outcome = passed ? element('strong', 'Passed', 'passed') : element('strong', 'Failed', 'failed')
  return `<details><summary>${outcome} ${escapeMarkup(runCostOf(report, result))}</summary>${lines.join('')}</details>`
}

function runsHtml({ spec, trials }: CompareExperiment, report: CompareReport): string {
  const cells = groupBy(settledInOrder(trials), (attempt) => `${attempt.case} ${attempt.variant}`)
  const rows = spec.design.tasks.map(({ message }, task) => [
    escapeMarkup(`${formatCount(task + 1)}. ${message}`),
    ...spec.variants.map((_, variant) =>
      (cells.get(`${task} ${variant}`) ?? []).map((attempt) => attemptHtml(attempt, report)).join(''),
    ),
  ])
  return tableHtml(['Task', ...spec.variants.map(({ name }) => name)], rows, 'runs')
}

/** One page for someone who has no Turnscope: the recommendation, the figures and every attempt. */
export function htmlReportOf(experiment: CompareExperiment, report: CompareReport): string {
  const { warnings = [], headline = 'Still running.', leader, rulings = [] } = verdictPartsOf(experiment, report) ?? {}
  const rows = rulings.map(({ name, label, decision, why }) => [
    escapeMarkup(name),
    element('strong', label, decision),
    escapeMarkup(why),
  ])
  return htmlPage(`Experiment: ${experiment.name}`, [
    element('p', `${utcDayOf(experiment.createdAt)}. ${statusOf(experiment)}`, 'muted'),
    ...[...warningsOf(experiment.spec), ...warnings].map((warning) => element('p', warning, 'warning')),
    element('p', headline, `headline ${leader?.decision ?? ''}`),
    rows.length > 0 ? tableHtml([`Against ${report.variants[0]?.name}`, 'Verdict', 'Why'], rows) : '',
    element('h2', 'Figures'),
    blockHtml(figureRowsOf(report)),
    element('h2', 'How to read this'),
    `<ul>${notesOf(experiment, report)
      .map((note) => element('li', note))
      .join('')}</ul>`,
    element('h2', 'Runs'),
    runsHtml(experiment, report),
  ])
}
