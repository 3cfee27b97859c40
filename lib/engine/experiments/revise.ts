import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import type { Limit } from '../../experiments/attempt'
import type { CompareExperiment, Comparison, GradedRun } from '../../experiments/compare/comparison'
import { Design } from '../../experiments/compare/design'
import { type MoreTasks, withMoreTasks } from '../../experiments/compare/more-tasks'
import type { Engine, RequestContext } from '../engine'
import { planComparison } from './compare'
import { loadExperiment, refuseSent, resumeExperiment, type StartedExperiment } from './experiments'

export async function loadComparison(engine: Engine, id: string): Promise<CompareExperiment> {
  const experiment = await loadExperiment<Comparison, GradedRun>(engine, id)
  if (experiment.kind !== 'compare')
    throw new InputError(`Experiment ${id} is a selection trial. Resume it with trial.`)
  return experiment
}

/** Runs more tasks in a stored experiment. What has run is kept, and is not paid for again. */
export async function addTasks(
  context: RequestContext,
  id: string,
  more: MoreTasks,
  limit?: Limit,
): Promise<StartedExperiment> {
  const experiment = await loadComparison(context, id)
  refuseSent(experiment)
  const { spec } = experiment
  const longer = parseWith(Design, withMoreTasks(spec.design, more), 'The experiment')
  if (longer.tasks.length === spec.design.tasks.length)
    throw new InputError('There is no new task to run. One that the experiment has asked already is no new evidence.')
  const { design, judge, folder } = await planComparison(context, longer, spec.approve)
  return resumeExperiment(context, id, limit, {
    from: spec,
    to: { ...spec, design, judge: spec.judge ?? judge, folder: spec.folder ?? folder },
  })
}

/** The verdict's error rate holds for every acceptable loss at once, so it may be chosen after the results are in. */
export async function setAcceptableLoss(engine: Engine, id: string, acceptableLoss: number): Promise<void> {
  const { spec } = await loadComparison(engine, id)
  await engine.store.experiments.revise(id, { from: spec, to: { ...spec, design: { ...spec.design, acceptableLoss } } })
}
