import { existsSync, statSync } from 'node:fs'
import { type RunSummary, summaryOf } from '../../cost/summary'
import { formatCount, plural } from '../../base/format'
import { InputError } from '../../base/input-error'
import { isPath } from '../../base/is-path'
import { foldEvents } from '../../trace/fold'
import type { Run } from '../../trace/run'
import { RUN_FILE_FORMAT } from '../../trace/files/run-file'
import { describeRun } from '../terminal/describe-run'
import { note, type Printed } from '../terminal/printed'
import { bundleFiles, openBundle } from '../../engine/imports/files/bundles'
import { findFiles } from '../../engine/imports/files/find-files'

/** More runs than this are not read at a terminal. */
const MOST_DESCRIBED = 20

function describe(summary: RunSummary, run: Run): string {
  if (!run.imported) return describeRun(summary, run)
  const { service, unrecorded, notes } = run.imported
  const from = `Read as ${run.source}${service ? `, from ${service}` : ''}.`
  const missing = unrecorded.length > 0 ? ` Not recorded: ${unrecorded.join(', ').replaceAll('-', ' ')}.` : ''
  return [describeRun(summary, run), '', from + missing, ...notes].join('\n')
}

async function inspectFile(path: string): Promise<Printed> {
  const stats = statSync(path)
  if (stats.isDirectory()) throw new InputError(`${path} is a folder. Give one trace file, or the id of a stored run.`)
  const [{ readTrace }, { environmentKeys }, { loadPricesIfAny }] = await Promise.all([
    import('../../import/read-trace'),
    import('../../engine/access'),
    import('../../engine/prices/load-prices'),
  ])
  await loadPricesIfAny()
  const runs: RunSummary[] = []
  const texts: string[] = []
  const keys = environmentKeys()
  const [bundle = [{ path, size: stats.size, modifiedAt: 0, isNamed: true }]] = await bundleFiles(
    await findFiles([path]),
  )
  const { bytes, ...file } = openBundle(bundle)
  const { notes } = await readTrace(bytes, {
    ...file,
    keys,
    async onRun(read, format) {
      const run =
        format === RUN_FILE_FORMAT
          ? await (await import('../../engine/imports/import-run-file')).settledRun(read, keys)
          : foldEvents(read.events)
      const summary = summaryOf(read.id, { ...run, annotations: read.annotations })
      if (runs.push(summary) <= MOST_DESCRIBED) texts.push(describe(summary, run))
    },
  })
  notes.forEach(note)
  if (runs.length > texts.length)
    texts.push(`These are the first ${formatCount(texts.length)} of ${plural(runs.length, 'run')}. Add --json for all.`)
  return { json: { runs }, text: texts.join('\n\n') }
}

async function inspectStored(id: string): Promise<Printed> {
  if (isPath(id)) throw new InputError(`There is no file ${id}. Give a trace file, or the id of a stored run.`)
  const [{ withEngine }, { loadRun }] = await Promise.all([
    import('../../engine/engine'),
    import('../../engine/runs/runs'),
  ])
  const run = await withEngine((engine) => loadRun(engine, id))
  const summary = summaryOf(id, run)
  return { json: { runs: [summary] }, text: describe(summary, run) }
}

/** A path that exists is read as a trace, and nothing is stored. */
export const inspect = (given: string): Promise<Printed> =>
  existsSync(given) ? inspectFile(given) : inspectStored(given)
