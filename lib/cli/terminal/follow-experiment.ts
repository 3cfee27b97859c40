import { writeFile } from 'node:fs/promises'
import { extname } from 'node:path'
import { type Experiment, EXPORT_FORMATS, formatSpend, STOP_WORDS } from '../../experiments/experiment'
import { reportContents } from '../../experiments/report-contents'
import type { Block } from '../../experiments/report-text'
import { type Attempt, type Estimate, settle } from '../../experiments/attempt'
import type { Engine } from '../../engine/engine'
import { exportExperiment, loadExperiment, type Running } from '../../engine/experiments/experiments'
import { formatCount, plural, preview } from '../../base/format'
import { InputError, messageOf } from '../../base/input-error'
import { note, type Printed, table } from './printed'
import { waitWithSignals } from './wait-with-signals'
import type { ExperimentFlags } from '../experiment-flags'

/** What `--estimate` prints. */
export const printedEstimate = (estimate: Estimate): Printed => ({
  json: { estimate },
  text: `${plural(estimate.trials, 'attempt')}, ≈ ${formatSpend(estimate)}. Nothing was sent.`,
})

/** A report's paragraphs and tables, for the terminal. */
export const blocksText = (blocks: Block[]): string =>
  blocks.map((block) => (typeof block === 'string' ? block : table(block))).join('\n\n')

function formatOf(file: string) {
  const format = EXPORT_FORMATS.find((ending) => extname(file).toLowerCase() === `.${ending}`)
  if (!format) throw new InputError(`--out takes a file that ends in .csv, .json or .md, not "${file}".`)
  return format
}

/** Starts or resumes an experiment, waits for it with progress on standard error, and writes `--out`. Ctrl+C cancels. */
export async function followExperiment<Spec, Result>(
  engine: Engine,
  begin: () => Promise<Running>,
  { out = [], everything = false }: ExperimentFlags,
): Promise<Experiment<Spec, Result>> {
  const files = out.map((file) => ({ file, format: formatOf(file) }))
  const { id, done } = await begin()
  const ended = waitWithSignals(done, () => engine.experiments.get(id)?.controller)

  const { estimate, trials } = await loadExperiment(engine, id)
  note(`Experiment ${id}: ${plural(estimate.trials, 'attempt')}, ≈ ${formatSpend(estimate)}.`)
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
  else if (failed.length > 0)
    note(`The provider failed on ${plural(failed.length, 'attempt')}. ${failed[0]?.failure.message}`)
  if (all.length < estimate.trials) note(`Run the rest, without paying again for what is done, with --resume ${id}`)
  for (const { file, format } of files) {
    await writeFile(file, await exportExperiment(engine, id, format, everything)).catch((error: unknown) => {
      throw new InputError(
        `Cannot write ${file} (${messageOf(error)}). The results are stored: --resume ${id} --out FILE`,
      )
    })
    note(`Wrote ${file}. ${reportContents(format, everything)}`)
  }
  return experiment
}
