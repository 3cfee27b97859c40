import type { RunIndex } from '../../../run-store'
import type { Transaction } from '../../database'
import { changeSums, type SummedRun } from '../../sums/change-sums'
import { summedRuns } from '../../sums/summed-runs'
import { readLabels } from '../label-sql'
import { insertRollups, removeRollups } from '../rollups/rollup-rows'
import { countLabels, labelLines, linesIn, type Stored } from '../run-rows'

/** A stored run with its new labels, and its new rollup if it has one. */
export type Reindexed = { stored: Stored } & Pick<RunIndex, 'labels'> & Partial<Pick<RunIndex, 'rollup'>>

const pairsIn = (lines: string[]) => lines.filter((line) => line.startsWith('["label"')).join()

/** Brings the labels and rollups of stored runs up to date, and with them the sums. */
export async function reindexRuns(tx: Transaction, changes: readonly Reindexed[]): Promise<void> {
  const runs = changes.map(({ stored, labels, rollup }) => ({
    ...stored,
    rollup,
    fresh: rollup === 'stale' ? undefined : rollup,
    lines: labelLines(labels, stored.annotations),
  }))
  // Of its labels, the sums know only `KEY=VALUE` ones.
  const resummed = runs.filter((run) => run.fresh ?? pairsIn(run.lines) !== pairsIn(linesIn(run)))
  const keys = resummed.map(({ run }) => run)
  const [before, marked] = await Promise.all([
    summedRuns(tx, keys),
    keys.length > 0 ? tx.all<{ run: number }>('SELECT run FROM experiment_runs WHERE run IN ?', keys) : [],
  ])
  const after = resummed.flatMap(({ run, createdAt, owner, lines, fresh }): SummedRun[] => {
    const rollup = fresh ?? before.get(run)?.rollup
    const experiment = Number(marked.some((mark) => mark.run === run))
    return rollup ? [{ createdAt, owner, labels: readLabels(lines.join('\n')), experiment, rollup }] : []
  })
  changeSums(tx, [...before.values()], after)

  countLabels(
    tx,
    runs.flatMap(({ lines }) => lines),
    runs.flatMap(linesIn),
  )
  for (const { run, lines } of runs) tx.run('UPDATE runs SET labels = ? WHERE run = ?', lines.join('\n'), run)
  removeRollups(
    tx,
    runs.flatMap(({ run, fresh }) => (fresh ? run : [])),
  )
  insertRollups(
    tx,
    runs.flatMap(({ rollup, ...run }) => (rollup ? { ...run, rollup } : [])),
  )
}

/** Notes that an experiment made a run, which moves it to the sums of such runs. */
export async function markExperimentRun(tx: Transaction, id: string): Promise<void> {
  const sql = 'INSERT INTO experiment_runs SELECT run FROM runs WHERE id = ? ON CONFLICT DO NOTHING RETURNING run'
  const keys = (await tx.all<{ run: number }>(sql, id)).map(({ run }) => run)
  const after = [...(await summedRuns(tx, keys)).values()]
  changeSums(
    tx,
    after.map((run) => ({ ...run, experiment: 0 })),
    after,
  )
}
