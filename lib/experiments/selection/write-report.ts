import { stringify } from 'csv-stringify/sync'
import { CSV_OPTIONS } from '../../base/csv-options'
import { formatCount, preview } from '../../base/format'
import { modelName } from '../../scenario/model'
import { type ExportFormat, formatSpend, STOP_WORDS } from '../experiment'
import { partialOf } from '../partial'
import { blockHtml, htmlPage } from '../report-html'
import { type Block, formatInterval, formatRate, markdownOf } from '../report-text'
import { settle, settledInOrder } from '../attempt'
import { callsLabel, expectedLabel } from './case'
import {
  confusionOf,
  foundWords,
  queriesWords,
  rankWords,
  selectionMethodOf,
  partialSentence,
  selectionReportsOf,
  type SelectionReport,
  verdictSentence,
} from './report'
import {
  itemAt,
  hasScriptedModel,
  MISSES,
  OUTCOME_WORDS,
  SCRIPTED_SELECTION_WARNING,
  type SelectionExperiment,
} from './selection'
import { testedChangeBlocks, testedChangesOf, testedWordingBlocks } from './tested-wording'

const MOST_LISTED = 15

function spendOf({ spec: { models }, stop, trials }: SelectionExperiment): string {
  const example = models.every(({ price }) => price?.source === 'example') ? ', at example prices' : ''
  return `${stop ? STOP_WORDS[stop.reason] : 'Still running'}: ${formatSpend(settle(trials).spent)}${example}.`
}

function listed(heading: string[], rows: string[][]): Block[] {
  const more = rows.length - MOST_LISTED
  if (rows.length === 0) return []
  return [
    [heading, ...rows.slice(0, MOST_LISTED)],
    ...(more > 0 ? [`${formatCount(more)} more are in the CSV and JSON exports.`] : []),
  ]
}

/** The summary, for the terminal and for Markdown. */
export function selectionBlocksOf(experiment: SelectionExperiment, report: SelectionReport[]): Block[] {
  const { spec } = experiment
  const rates = [
    [
      'Variant',
      'Passed',
      'Rate',
      '95% interval',
      ...MISSES.map((miss) => OUTCOME_WORDS[miss]),
      'Provider failures',
      'Catalog tokens',
    ],
    ...report.map(({ name, passed, trials, rate, interval, outcomes, errors, catalogTokens }) => [
      name,
      `${formatCount(passed)} of ${formatCount(trials)}`,
      formatRate(rate),
      formatInterval(interval),
      ...[...MISSES.map((miss) => outcomes[miss]), errors].map(formatCount),
      catalogTokens === null ? '–' : `≈ ${formatCount(catalogTokens)}`,
    ]),
  ]
  const found = ['Found', ...report.map(foundWords)]
  const { answered } = settle(experiment.trials)
  const unfound = report.flatMap(({ name }, variant) =>
    listed(
      [`${name}: not found`, 'Case', 'Searched for', 'The tool'],
      answered
        .filter((attempt) => attempt.variant === variant)
        .toSorted((a, b) => a.case - b.case)
        .flatMap(({ case: place, result: { search } }) => {
          if (search?.found !== false) return []
          const given = itemAt(spec.cases, place)
          return [
            [
              expectedLabel(given),
              `${place + 1}. ${preview(given.prompt, 40)}`,
              preview(queriesWords(search), 60),
              rankWords(search),
            ],
          ]
        }),
    ),
  )
  const verdicts = report.flatMap((variant) => [
    ...[verdictSentence(variant) ?? []].flat(),
    ...listed(
      ['Regressed case', 'Expected'],
      (variant.difference?.regressed ?? []).map((place) => {
        const given = itemAt(spec.cases, place)
        return [`${place + 1}. ${preview(given.prompt)}`, expectedLabel(given)]
      }),
    ),
  ])
  const misses = report.flatMap(({ name }, variant) =>
    listed(
      [`${name}: expected`, 'Chosen', 'Misses', 'For example'],
      confusionOf(experiment, variant).flatMap(({ expected, chosen, trials, passed }) => {
        const miss = trials.find(({ result }) => result.outcome !== 'pass')
        if (!miss) return []
        const { outcome, why = '' } = miss.result
        const example = `${miss.case + 1}. ${preview(itemAt(spec.cases, miss.case).prompt, 50)} ${outcome === 'bad-arguments' ? `→ ${preview(why)}` : ''}`
        return [[expected, preview(chosen, 60), formatCount(trials.length - passed), example]]
      }),
    ),
  )
  const changes = (spec.rewrite?.changes ?? []).map(({ name, before, after }) => `${name}\n- ${before}\n+ ${after}`)
  return [
    ...(hasScriptedModel(spec) ? [SCRIPTED_SELECTION_WARNING] : []),
    ...changes,
    `${selectionMethodOf(spec)} ${spendOf(experiment)}`,
    ...[partialSentence(experiment) ?? []].flat(),
    report.some((variant) => variant.found) ? rates.map((row, at) => row.toSpliced(1, 0, found[at] ?? '')) : rates,
    ...verdicts,
    ...unfound,
    ...misses,
    ...(spec.rewrite ? [] : testedChangeBlocks(spec)),
  ]
}

const CSV_COLUMNS =
  'variant model case id source sample prompt expected chosen arguments outcome why text tokens costUsd'.split(' ')

function rowsOf({ spec, trials }: SelectionExperiment) {
  return settledInOrder(trials).map((attempt) => {
    const variant = itemAt(spec.variants, attempt.variant)
    const given = itemAt(spec.cases, attempt.case)
    const result = 'result' in attempt ? attempt.result : undefined
    return {
      variant: variant.name,
      model: modelName(itemAt(spec.models, variant.model).choice),
      case: attempt.case + 1,
      id: given.id,
      source: given.source === 'model' ? 'model-written' : given.source,
      sample: attempt.repeat + 1,
      prompt: given.prompt,
      expected: expectedLabel(given),
      chosen: result && callsLabel(result.calls),
      arguments: result?.calls.map(({ rawArgs }) => rawArgs).join('\n'),
      outcome: result?.outcome ?? 'provider-failure',
      why: 'failure' in attempt ? attempt.failure.message : result?.why,
      text: result?.text,
      ...attempt.cost,
      found: result?.search?.found ?? undefined,
      rank: result?.search?.rank ?? undefined,
      queries: result?.search?.queries.map(({ query }) => query).join('\n'),
    }
  })
}

/** What `--json` prints. Cases count from 1, as they do everywhere that a person reads them. */
export function selectionSummaryOf(experiment: SelectionExperiment, report: SelectionReport[]) {
  const { id, spec, stop, trials } = experiment
  const numbered = (places: number[]) => places.map((place) => place + 1)
  return {
    id,
    stop,
    partial: partialOf(experiment),
    warning: hasScriptedModel(spec) ? SCRIPTED_SELECTION_WARNING : undefined,
    spent: settle(trials).spent,
    rewrite: spec.rewrite,
    differences: testedChangesOf(spec),
    variants: report.map(({ difference, ...variant }) => ({
      ...variant,
      difference: difference && {
        ...difference,
        improved: numbered(difference.improved),
        regressed: numbered(difference.regressed),
      },
    })),
  }
}

export function writeSelectionReport(experiment: SelectionExperiment, format: ExportFormat): string {
  if (format === 'csv') {
    const rows = rowsOf(experiment)
    const searched = rows.some(({ queries }) => queries !== undefined) ? ['found', 'rank', 'queries'] : []
    return stringify(rows, { ...CSV_OPTIONS, cast: { boolean: String }, columns: [...CSV_COLUMNS, ...searched] })
  }
  const report = selectionReportsOf(experiment)
  if (format === 'json')
    return JSON.stringify(
      { ...selectionSummaryOf(experiment, report), setup: experiment.spec, decisions: rowsOf(experiment) },
      null,
      2,
    )
  const title = `Selection trial: ${experiment.name}`
  const blocks = [...selectionBlocksOf(experiment, report), ...testedWordingBlocks(experiment.spec)]
  return format === 'html' ? htmlPage(title, blocks.map(blockHtml)) : markdownOf(title, blocks)
}
