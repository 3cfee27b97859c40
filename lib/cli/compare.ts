import { existsSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { dirname, resolve } from 'node:path'
import { z } from 'zod'
import type { Comparison, GradedRun } from '../experiments/compare/comparison'
import { DEFAULT_VARIANTS, Design, NamedModel } from '../experiments/compare/design'
import { designOf, isDesign, readData } from '../experiments/compare/design-file'
import { compareReportOf } from '../experiments/compare/report'
import { SAMPLE_DESIGN } from '../experiments/compare/sample'
import { compareBlocksOf, compareSummaryOf } from '../experiments/compare/write-report'
import type { Access } from '../engine/access'
import { compare, designFile, judgeOf, planComparison, scenariosOf, tasksFromRuns } from '../engine/experiments/compare'
import { type Engine, requestContext, withEngine } from '../engine/engine'
import {
  estimateOf,
  loadExperiment,
  resumeExperiment,
  type Running,
  startExperiment,
} from '../engine/experiments/experiments'
import { findScenario } from '../engine/setup/scenarios'
import { InputError, messageOf } from '../base/input-error'
import { isPath } from '../base/is-path'
import { parseWith } from '../base/parse-with'
import { Scenario } from '../scenario/scenario'
import { blocksText, followExperiment, printedEstimate } from './terminal/follow-experiment'
import { type ExperimentFlags, limitFromFlags, minPassOf, shortfall } from './experiment-flags'
import { note, type Printed } from './terminal/printed'
import { readTextFile } from './files/read-text-file'
import { agreeTo, loadScenario } from './run'
import { applyFlags, numeric, type ScenarioFlags } from './scenario-flags'

type One = 'repeats' | 'judge' | 'volume' | 'minPass' | 'save'
type Many = 'message' | 'fromRun' | 'expect' | 'expectPattern' | 'expectNumber' | 'expectJudged'
interface CompareFlags extends ScenarioFlags, ExperimentFlags, Partial<Record<One, string> & Record<Many, string[]>> {
  approve?: 'all' | 'none'
  trust?: boolean
}

/** An experiment, or a scenario as the start of one. */
async function named(engine: Engine, name: string | undefined): Promise<Partial<Design>> {
  if (name === undefined) return {}
  if (!isPath(name) && !existsSync(name))
    return name === 'sample' ? SAMPLE_DESIGN : { scenario: await findScenario(engine, name) }
  const data = readData(await readTextFile(name), name)
  if (!isDesign(data)) return { scenario: await loadScenario(engine, name) }
  return designOf(data, name, (other) =>
    isPath(other) ? loadScenario(engine, resolve(dirname(name), other)) : findScenario(engine, other),
  )
}

async function designFrom(engine: Engine, name: string | undefined, flags: CompareFlags): Promise<[Design, Access]> {
  const given = await named(engine, name)
  const stored = flags.fromRun && (await tasksFromRuns(engine, flags.fromRun, given.scenario))
  const own = { ...flags, policy: undefined }
  const { scenario, access } = await applyFlags(stored?.scenario ?? given.scenario ?? Scenario.parse({}), own)
  const typed = [
    ...(flags.message ?? []).map((message) => ({ message, scenario: undefined })),
    ...(stored?.tasks ?? []),
  ]
  const tasks =
    typed.length > 0
      ? typed
      : (given.tasks ?? scenario.samples.slice(0, 1).map((message) => ({ message, scenario: undefined })))
  if (tasks.length === 0)
    throw new InputError(
      'There is no task. Pass --message TEXT or an experiment file, or try: turnscope compare sample',
    )
  const { shape } = Design
  const checks = {
    text: flags.expect,
    pattern: flags.expectPattern,
    number: flags.expectNumber?.map(numeric),
    judge: flags.expectJudged,
  }
  const expect = parseWith(
    shape.expect,
    Object.entries(checks).map(([key, values = []]) => ({ [key]: values })),
    '--expect',
  )
  const design = {
    ...given,
    scenario,
    tasks: await Promise.all(
      tasks.map(async (task) => ({
        ...task,
        scenario: task.scenario && (await applyFlags(task.scenario, own)).scenario,
      })),
    ),
    expect: [...(given.expect ?? []), ...expect],
    variants: flags.policy ? parseWith(shape.variants, flags.policy, '--policy') : (given.variants ?? DEFAULT_VARIANTS),
    repeats: parseWith(shape.repeats, numeric(flags.repeats) ?? given.repeats, '--repeats'),
    judge: flags.judge ? parseWith(NamedModel, flags.judge, '--judge') : given.judge,
  }
  return [parseWith(Design, design, 'The experiment'), access]
}

async function agreeToAll(design: Design, access: Access, { trust }: CompareFlags): Promise<void> {
  const model = judgeOf(design)
  for (const scenario of [...scenariosOf(design), ...(model ? [Scenario.parse({ model })] : [])])
    await agreeTo(scenario, access, trust)
}

async function resumed(engine: Engine, id: string, flags: CompareFlags): Promise<Running> {
  const { kind, spec, limit } = await loadExperiment<Comparison, GradedRun>(engine, id)
  if (kind !== 'compare') throw new InputError(`Experiment ${id} is a selection trial. Resume it with trial.`)
  const { access } = await applyFlags({ ...spec.design.scenario, servers: {} }, { ...flags, policy: undefined })
  await agreeToAll(spec.design, access, flags)
  return resumeExperiment(requestContext(engine, access), id, limitFromFlags(flags, limit))
}

async function finish(engine: Engine, begin: () => Promise<Running>, flags: CompareFlags): Promise<Printed> {
  const minPass = minPassOf(flags.minPass)
  const count = z.int('expected a whole number, such as 100000').positive().optional()
  const volume = parseWith(count, numeric(flags.volume?.replace(/[,_](?=\d{3}(\D|$))/g, '')), '--volume')
  const experiment = await followExperiment<Comparison, GradedRun>(engine, begin, flags)
  const report = compareReportOf(experiment)
  const json = compareSummaryOf(experiment, report, volume)
  const problems = json.variants.flatMap((variant) => shortfall(variant, minPass))
  problems.forEach(note)

  return {
    json,
    text: blocksText(compareBlocksOf(experiment, report, volume)),
    status: experiment.stop?.reason === 'finished' && problems.length === 0 ? 0 : 1,
  }
}

export const compareCommand = (name: string | undefined, flags: CompareFlags): Promise<Printed> =>
  withEngine(async (engine) => {
    const { resume, save } = flags
    if (resume !== undefined && (flags.estimate || save))
      throw new InputError('--estimate and --save are for a new experiment, not for --resume.')
    if (resume !== undefined) return finish(engine, () => resumed(engine, resume, flags), flags)

    const [design, access] = await designFrom(engine, name, flags)
    const context = requestContext(engine, access)
    if (save !== undefined) {
      await writeFile(save, designFile(context, design), { flag: 'wx' }).catch((error: unknown) => {
        throw new InputError(`Cannot write ${save} as a new file: ${messageOf(error)}`)
      })
      return { json: { file: save }, text: `Wrote ${save}. Run it with: turnscope compare ${save}` }
    }
    await agreeToAll(design, access, flags)
    const spec = await planComparison(context, design, flags.approve ?? [])
    if (!flags.estimate)
      return finish(engine, () => startExperiment(context, compare, spec, limitFromFlags(flags)), flags)
    return printedEstimate(estimateOf(compare.plan(spec)))
  })
