import { writeFile } from 'node:fs/promises'
import { extname } from 'node:path'
import { type Experiment, EXPORT_FORMATS, formatEstimate, isUnknown, STOP_WORDS } from '../../experiments/experiment'
import { finishedGate, type Gate, gatesBlock, junitOf } from '../../experiments/gates'
import { failedWords } from '../../experiments/partial'
import { reportContents } from '../../experiments/report-contents'
import { type Block, blockMarkdown } from '../../experiments/report-text'
import { type Attempt, type Estimate, settle } from '../../experiments/attempt'
import type { Engine } from '../../engine/engine'
import { exportExperiment, loadExperiment, type StartedExperiment } from '../../engine/experiments/experiments'
import { formatCount, preview } from '../../base/format'
import { InputError, messageOf } from '../../base/input-error'
import { withoutKeyShapes } from '../../redaction/secrets'
import { note, type Printed, table } from './printed'
import { waitWithSignals } from './wait-with-signals'
import type { ExperimentFlags } from '../experiments/experiment-flags'

/** What `--estimate` prints. */
export const printedEstimate = (estimate: Estimate): Printed => ({
  json: { estimate: isUnknown(estimate) ? { ...estimate, tokens: null, costUsd: null } : estimate },
  text: `${formatEstimate(estimate)}. Nothing was sent.`,
})

/** A report's paragraphs and tables, for the terminal. */
export const blocksText = (blocks: Block[]): string =>
  blocks.map((block) => (typeof block === 'string' ? block : table(block))).join('\n\n')

function formatOf(file: string) {
  const format = [...EXPORT_FORMATS, 'xml' as const].find((ending) => extname(file).toLowerCase() === `.${ending}`)
  if (!format) throw new InputError(`--out takes a file that ends in .html, .csv, .json, .md or .xml, not "${file}".`)
  return format
}

/**
 * Starts or resumes an experiment, waits for it with progress on standard error, says which gates it fails, and writes
 * `--out`. Ctrl+C cancels.
 */
export async function followExperiment<Spec, Result>(
  engine: Engine,
  begin: () => Promise<StartedExperiment>,
  { out = [], everything = false }: ExperimentFlags,
  gatesOf: (experiment: Experiment<Spec, Result>) => Gate[] = () => [],
): Promise<{ experiment: Experiment<Spec, Result>; gates: Gate[]; status: 0 | 1 }> {
  const files = out.map((file) => ({ file, format: formatOf(file) }))
  const { id, done } = await begin()
  const ended = waitWithSignals(done, () => engine.experiments.get(id)?.controller)

  const { estimate, trials } = await loadExperiment(engine, id)
  note(`Experiment ${id}: ${formatEstimate(estimate)}.`)
  let answered = settle(trials).answered.length
  const said = new Set<string>()
  engine.changes.on(id, (attempt: Attempt<Result>) => {
    if ('result' in attempt) answered++
    else if (attempt.failure.retryable && !said.has(attempt.failure.kind)) {
      said.add(attempt.failure.kind)
      note(`The provider failed: ${preview(attempt.failure.message, 200)}`)
    }
    if (process.stderr.isTTY) process.stderr.write(`${formatCount(answered)} of ${formatCount(estimate.trials)}\r`)
  })
  await ended

  const experiment = await loadExperiment<Spec, Result>(engine, id)
  const { stop } = experiment
  const { failed, answered: all } = settle(experiment.trials)
  if (stop && stop.reason !== 'finished') note(`${STOP_WORDS[stop.reason]}. ${stop.message ?? ''}`.trim())
  else if (failed.length > 0) note(`${failedWords(failed)}. ${failed[0]?.failure.message}`)
  if (all.length < estimate.trials) note(`Run the rest, without paying again for what is done, with --resume ${id}`)

  const own = gatesOf(experiment)
  for (const { problem } of own) if (problem) note(problem)
  const gates = withoutKeyShapes([finishedGate(experiment), ...own])
  for (const { file, format } of files) {
    const text =
      format === 'xml' ? junitOf(experiment.name, gates) : await exportExperiment(engine, id, format, everything)
    await writeFile(file, format === 'md' ? `${text}\n${blockMarkdown(gatesBlock(gates))}\n` : text).catch(
      (error: unknown) => {
        throw new InputError(
          `Cannot write ${file} (${messageOf(error)}). The results are stored: --resume ${id} --out FILE`,
        )
      },
    )
    note(
      `Wrote ${file}. ${format === 'xml' ? 'It holds each gate as a JUnit test.' : reportContents(format, everything)}`,
    )
  }
  return { experiment, gates, status: gates.some(({ problem }) => problem) ? 1 : 0 }
}
