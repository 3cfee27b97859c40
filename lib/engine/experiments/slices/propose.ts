import { plural, preview } from '../../../base/format'
import { InputError } from '../../../base/input-error'
import { pause } from '../../../base/pause'
import { groupBy } from '../../../base/sum'
import { taskAround, withOneSetup } from '../../../experiments/compare/from-run'
import { shuffled } from '../../../experiments/random'
import { itemAt } from '../../../experiments/selection/selection'
import type { Proposal } from '../../../experiments/slices/proposal'
import type { RunFilter } from '../../../trace/listing/run-filter'
import { runLabelsOf } from '../../../trace/labels/run-labels'
import { PROXY_SOURCE } from '../../../trace/traced'
import type { Engine } from '../../engine'
import { loadRun, unlessGone } from '../../runs/runs'
import { findScenario } from '../../setup/scenarios'
import { callsTo, candidatesOf } from './candidates'

/** Reading ends at whichever of these it reaches first. */
const SAMPLE = { runs: 400, events: 200_000 }
/** Tasks travel with a draft, so those from traces may hold this much in all. */
const MOST_TASK_CHARS = 8e6

/** Each run that shows a result of the tool and what was asked, with the task of its last such turn. */
async function sampleOf(engine: Engine, filter: RunFilter, tool: string, signal?: AbortSignal) {
  const sample = []
  let events = 0
  for (const id of await engine.store.ids({ ...filter, tool }, { sample: SAMPLE.runs })) {
    await pause()
    signal?.throwIfAborted()
    const run = await loadRun(engine, id).catch(unlessGone)
    const call = run && callsTo(run, tool).at(-1)
    if (!run || !call) continue
    try {
      sample.push({ run, task: taskAround(id, run, call) })
    } catch (error) {
      if (!(error instanceof InputError)) throw error
    }
    if ((events += run.events.length) > SAMPLE.events) break
  }
  return sample
}

/** Makes and prices candidates on half of a tool's runs, and makes tasks of the other half. It calls no model. */
export async function proposeSlices(
  engine: Engine,
  { tool, filter }: { tool: string; filter: RunFilter },
  signal?: AbortSignal,
): Promise<Proposal> {
  const sample = await sampleOf(engine, filter, tool, signal)
  // Runs that ask the same thing stay together, or the second half would repeat the first.
  const questions = groupBy(sample, ({ task }) => JSON.stringify([task.earlier, task.message.trim()]))
  if (questions.size < 2)
    throw new InputError(
      `The runs that show a result of ${preview(tool)} hold ${plural(questions.size, 'different question')}. A slice is chosen on some and confirmed on others, so record or import more.`,
    )
  const order = shuffled([...questions.keys()].toSorted(), 1).map((key) => questions.get(key) ?? [])
  const first = order.splice(0, order.length >> 1).flatMap((same) => same.map(({ run }) => run))
  const priced = await candidatesOf(first, tool)
  if (priced.candidates.length === 0)
    throw new InputError(`The results of ${preview(tool)} are short and are not JSON, so there is nothing to slice.`)

  let room = MOST_TASK_CHARS
  const second = order
    .map((same) => itemAt(same, 0))
    .filter(({ task }, index) => (room -= JSON.stringify(task).length) > 0 || index === 0)
  const { run } = itemAt(second, 0)
  const { project, script } = runLabelsOf(run)
  const scripted = script === undefined ? undefined : await findScenario(engine, script).catch(unlessGone)
  const tasks = second.map(({ task }) =>
    scripted ? { ...task, scenario: { ...task.scenario, script: scripted.script } } : task,
  )
  const isAll = (source: string) => second.every((each) => each.run.source === source)
  return {
    tool,
    runs: first.length,
    ...priced,
    ...withOneSetup(tasks),
    source: isAll(PROXY_SOURCE) ? 'proxy' : second.some((each) => each.run.imported) ? 'trace' : 'loop',
    project,
    scripted,
  }
}
