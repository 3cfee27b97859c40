import { z } from 'zod'
import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import type { Access } from '../../engine/access'
import { type Engine, requestContext, type RequestContext, withEngine } from '../../engine/engine'
import { compare, judgeOf, planComparison, scenariosOf } from '../../engine/experiments/compare'
import {
  estimateOf,
  resumeExperiment,
  type StartedExperiment,
  startExperiment,
} from '../../engine/experiments/experiments'
import { addTasks, loadComparison, setAcceptableLoss } from '../../engine/experiments/revise'
import { checkPrograms } from '../../experiments/command/check-design'
import { programUsesOf, REAL_TOOLS_WARNING } from '../../experiments/command/programs'
import { compareGatesOf } from '../../experiments/compare/compare-gates'
import type { CompareExperiment } from '../../experiments/compare/comparison'
import type { Design } from '../../experiments/compare/design'
import { type MoreTasks, tasksToAdd, withMoreTasks } from '../../experiments/compare/more-tasks'
import { type CompareReport, compareReportOf } from '../../experiments/compare/report'
import { compareBlocksOf, compareSummaryOf } from '../../experiments/compare/write-report'
import { verdictPartsOf } from '../../experiments/verdict/verdict'
import { withLauncher } from '../../proxy/experiments/with-launcher'
import { Scenario } from '../../scenario/scenario'
import { type DesignFlags, designFrom, lossFrom } from './compare-design'
import { type ExperimentFlags, limitFromFlags, minPassOf } from './experiment-flags'
import { agreeTo, agreeToUses } from '../run'
import { applyFlags, numeric } from '../scenario-flags'
import { checkShipFolder, saveDesign, ship } from './ship'
import { blocksText, followExperiment, printedEstimate } from '../terminal/follow-experiment'
import { note, type Printed } from '../terminal/printed'

type One = 'volume' | 'minPass' | 'maxMeanCost' | 'save' | 'ship' | 'more'
export interface CompareFlags extends DesignFlags, ExperimentFlags, Partial<Record<One, string>> {
  approve?: 'all' | 'none'
  trust?: boolean
}

/** Asks for what has not been agreed to, and gives the context that the experiment runs in. */
async function agreedContext(
  engine: Engine,
  design: Design,
  access: Access,
  { trust }: CompareFlags,
): Promise<RequestContext> {
  if (design.command) note(REAL_TOOLS_WARNING)
  await agreeToUses(programUsesOf(design), 'This experiment', access, trust)
  const model = judgeOf(design)
  for (const scenario of [...scenariosOf(design), ...(model ? [Scenario.parse({ model })] : [])])
    await agreeTo(scenario, access, trust)
  return withLauncher(requestContext(engine, access))
}

/** The tasks that were given, or else as many from the reserve as the verdict asks for. */
async function moreFor(
  engine: Engine,
  stored: CompareExperiment,
  name: string | undefined,
  flags: CompareFlags,
): Promise<MoreTasks> {
  if (name !== undefined || flags.message || flags.fromRun) {
    const [given] = await designFrom(engine, name, flags)
    return { tasks: tasksToAdd(stored.spec.design, given), fromReserve: 0 }
  }
  if (!stored.spec.design.reserve?.length)
    throw new InputError(
      `Experiment ${stored.id} has no task in reserve. Give an experiment file with new tasks, --message or --from-run.`,
    )
  const wanted = verdictPartsOf(stored, compareReportOf(stored))?.leader?.moreTasks
  if (!wanted) throw new InputError(`The verdict asks for no more tasks. See it with --resume ${stored.id}`)
  return { tasks: [], fromReserve: wanted }
}

async function continued(
  engine: Engine,
  id: string,
  name: string | undefined,
  flags: CompareFlags,
): Promise<StartedExperiment> {
  const loss = lossFrom(flags)
  if (loss !== undefined) await setAcceptableLoss(engine, id, loss)
  const stored = await loadComparison(engine, id)
  const { design } = stored.spec
  const own = design.command ? { baseUrl: flags.baseUrl } : { ...flags, policy: undefined, variant: undefined }
  const { access } = await applyFlags({ ...design.scenario, servers: {} }, own)
  const more = flags.more === undefined ? undefined : await moreFor(engine, stored, name, flags)
  const context = await agreedContext(engine, more ? withMoreTasks(design, more) : design, access, flags)
  const limit = limitFromFlags(flags, stored.limit)
  return more ? addTasks(context, id, more, limit) : resumeExperiment(context, id, limit)
}

/** Names a higher limit where the tasks would not fit in this one. */
function moreHint(
  { id, spec: { design }, limit }: CompareExperiment,
  { totals }: CompareReport,
  wanted: number,
): string {
  const likelyUsd = totals.spent.costUsd * (1 + wanted / design.tasks.length)
  const spend = likelyUsd > (limit.costUsd ?? Infinity) ? ` --spend ${Math.ceil(likelyUsd * 1.2)}` : ''
  return `Run more tasks, without paying again for these, with: turnscope compare ${design.reserve?.length ? '' : 'FILE '}--more ${id}${spend}`
}

async function finish(engine: Engine, begin: () => Promise<StartedExperiment>, flags: CompareFlags): Promise<Printed> {
  const dollars = z.number('expected US dollars, such as 0.02').nonnegative().optional()
  const maxMeanCost = parseWith(dollars, numeric(flags.maxMeanCost?.replace(/^\$/, '')), '--max-mean-cost')
  const thresholds = { minPass: minPassOf(flags.minPass), maxMeanCost }
  const count = z.int('expected a whole number, such as 100000').positive().optional()
  const volume = parseWith(count, numeric(flags.volume?.replace(/[,_](?=\d{3}(\D|$))/g, '')), '--volume')
  if (flags.ship !== undefined) checkShipFolder(flags.ship)
  const { experiment, gates, status } = await followExperiment(engine, begin, flags, (ended: CompareExperiment) =>
    compareGatesOf(ended, thresholds),
  )
  const report = compareReportOf(experiment)
  const json = { ...compareSummaryOf(experiment, report, volume), gates }
  if (json.recommendation?.moreTasks) note(moreHint(experiment, report, json.recommendation.moreTasks))
  const shipped = flags.ship === undefined ? undefined : await ship(engine, experiment, report, flags.ship)
  const blocks = [...compareBlocksOf(experiment, report, volume), ...(shipped ? [shipped.text] : [])]
  return { json: { ...json, shipped: shipped?.json }, text: blocksText(blocks), status }
}

/** Saves, estimates or runs a new experiment. */
export async function runDesign(
  engine: Engine,
  given: string | Design | undefined,
  flags: CompareFlags,
): Promise<Printed> {
  const [design, access] = await designFrom(engine, given, flags)
  const { save } = flags
  if (save !== undefined) {
    await saveDesign(requestContext(engine, access), design, save)
    return { json: { file: save }, text: `Wrote ${save}. Run it with: turnscope compare ${save}` }
  }
  checkPrograms(design)
  // A command's estimate starts nothing, so it needs no yes.
  const context =
    flags.estimate && design.command
      ? requestContext(engine, access)
      : await agreedContext(engine, design, access, flags)
  const spec = await planComparison(context, design, flags.approve ?? [])
  if (!flags.estimate)
    return finish(engine, () => startExperiment(context, compare, spec, limitFromFlags(flags)), flags)
  return printedEstimate(estimateOf(compare.plan(spec)))
}

export async function compareWith(engine: Engine, name: string | undefined, flags: CompareFlags): Promise<Printed> {
  const { resume, more, save } = flags
  const id = more ?? resume
  if (id === undefined) return runDesign(engine, name, flags)
  if (flags.estimate || save)
    throw new InputError(`--estimate and --save are for a new experiment, not for --${more ? 'more' : 'resume'}.`)
  return finish(engine, () => continued(engine, id, name, flags), flags)
}

export const compareCommand = (name: string | undefined, flags: CompareFlags): Promise<Printed> =>
  withEngine((engine) => compareWith(engine, name, flags))
