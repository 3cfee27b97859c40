import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { formatSpend } from '../../experiments/experiment'
import { type Case, WrittenCount } from '../../experiments/selection/case'
import { CaseError } from '../../experiments/selection/plan-selection'
import { readLabelledCases } from '../../experiments/selection/read-cases'
import { selectionReportsOf, type SelectionReport } from '../../experiments/selection/report'
import { SAMPLE_CASES, SAMPLE_SCENARIO } from '../../experiments/selection/sample'
import {
  type GradedDecision,
  type Selection,
  type SelectionExperiment,
  SelectionOptions,
} from '../../experiments/selection/selection'
import { selectionBlocksOf, selectionSummaryOf } from '../../experiments/selection/write-report'
import { addCost, NO_SPEND } from '../../experiments/attempt'
import { modelUses } from '../../tools/outside-uses'
import { type Engine, requestContext, type RequestContext, withEngine } from '../../engine/engine'
import {
  estimateOf,
  loadExperiment,
  resumeExperiment,
  type StartedExperiment,
  startExperiment,
} from '../../engine/experiments/experiments'
import { selection } from '../../engine/experiments/selection'
import { suggestRewrite, writeCases } from '../../engine/experiments/writing'
import { plural } from '../../base/format'
import { successGate } from '../../experiments/gates'
import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { writeYaml } from '../../base/write-yaml'
import { readCatalog } from '../../tools/config/catalog-file'
import { splitModelName } from '../../scenario/model'
import { ModelChoice } from '../../scenario/model-schema'
import { Scenario } from '../../scenario/scenario'
import { writeTextFile } from '../files/write-text-file'
import { blocksText, followExperiment, printedEstimate } from '../terminal/follow-experiment'
import { type ExperimentFlags, limitFromFlags, minPassOf } from './experiment-flags'
import { note, type Printed } from '../terminal/printed'
import { readTextFile } from '../files/read-text-file'
import { agreeTo, loadScenario } from '../run'
import { applyFlags, numeric, type ScenarioFlags } from '../scenario-flags'
import { filedInstructions, variantsOf } from './trial-variants'

type Text =
  | 'scenario'
  | 'answers'
  | 'samples'
  | 'seed'
  | 'distractors'
  | 'minPass'
  | 'write'
  | 'temperature'
  | 'maxOutput'
interface TrialFlags extends ScenarioFlags, ExperimentFlags, Partial<Record<Text, string>> {
  against?: string[]
  againstModel?: string[]
  variant?: string[]
  shuffle?: boolean
  suggest?: boolean
  trust?: boolean
}

const isSample = (file: string) => file === 'sample' && !existsSync(file)
const catalogIn = async (file: string) => readCatalog(await readTextFile(file))
const never = new AbortController().signal

async function casesIn(file: string, answers?: string): Promise<{ given: Case; label?: string }[]> {
  if (isSample(file)) return SAMPLE_CASES.map((given) => ({ given }))
  const beside = join(dirname(file), 'possible_answer', basename(file))
  const names = [file, ...(answers ? [answers] : existsSync(beside) ? [beside] : [])]
  return readLabelledCases(await Promise.all(names.map(async (name) => ({ name, text: await readTextFile(name) }))))
}

async function setUp(engine: Engine, file: string, flags: TrialFlags) {
  const named = isSample(file) && !flags.scenario ? SAMPLE_SCENARIO : await loadScenario(engine, flags.scenario)
  const { scenario, access } = await applyFlags(
    flags.scenario || isSample(file) ? named : { ...named, name: basename(file) },
    flags,
  )
  await agreeTo({ ...scenario, tools: [], cheaper: undefined }, access, flags.trust)
  const variants = await variantsOf(flags, access)
  const { temperature = scenario.model.temperature, maxOutput = scenario.model.maxOutputTokens } = flags
  const [heat, maxOutputTokens] = [temperature, maxOutput].map((value) => numeric(value?.toString()))
  const model = parseWith(ModelChoice, { ...scenario.model, temperature: heat, maxOutputTokens }, 'The model')
  return { scenario: { ...scenario, model }, variants, context: requestContext(engine, access) }
}

async function requestOf(scenario: Scenario, flags: TrialFlags) {
  const { against = [], againstModel = [], catalog = [], distractors, shuffle } = flags
  const { shape } = SelectionOptions
  const models = againstModel.map(splitModelName).map((other) => {
    const { provider, temperature, maxOutputTokens } = scenario.model
    const baseUrl = other.provider === provider ? scenario.model.baseUrl : undefined
    return parseWith(ModelChoice, { ...other, baseUrl, temperature, maxOutputTokens }, '--against-model')
  })
  const crowd = numeric(distractors)
  return {
    scenario,
    models,
    shuffle,
    label: catalog.length === 1 && Object.keys(scenario.servers).length === 0 ? catalog[0] : undefined,
    against: await Promise.all(against.map(async (name) => ({ name, tools: await catalogIn(name) }))),
    samples: parseWith(shape.samples, numeric(flags.samples), '--samples'),
    seed: parseWith(shape.seed, numeric(flags.seed), '--seed'),
    distractors:
      typeof crowd === 'string' ? await catalogIn(crowd) : parseWith(shape.distractors, crowd, '--distractors'),
  }
}

async function writeCaseFile(engine: Engine, file: string, flags: TrialFlags): Promise<Printed> {
  const count = parseWith(WrittenCount, numeric(flags.write), '--write')
  if (existsSync(file) || !/\.ya?ml$/i.test(file)) throw new InputError(`--write needs a new .yaml file, not ${file}.`)
  const { scenario, context } = await setUp(engine, file, flags)
  const { cases, cost } = await writeCases(context, scenario, count, never)
  await writeTextFile(file, writeYaml(cases), { isNew: true })
  const text = `Wrote ${plural(cases.length, 'model-written case')} to ${file} (${formatSpend(addCost(NO_SPEND, cost))}). Check each before you rely on it.`
  return { json: { cases, cost }, text }
}

const describe = (experiment: SelectionExperiment, report: SelectionReport[]) =>
  blocksText(selectionBlocksOf(experiment, report))

async function resume(engine: Engine, id: string, flags: TrialFlags): Promise<Printed> {
  const { kind, spec, limit } = await loadExperiment<Selection, GradedDecision>(engine, id)
  if (kind !== 'selection') throw new InputError(`Experiment ${id} is not a selection trial. Resume it with ${kind}.`)
  const typed = spec.models.flatMap(({ choice }) => (choice.baseUrl === flags.baseUrl ? modelUses(choice) : []))
  const access = { keys: {}, secrets: {}, agreed: typed }
  for (const { choice } of spec.models) await agreeTo(Scenario.parse({ model: choice }), access, flags.trust)
  const context = requestContext(engine, access)
  return finish(context, () => resumeExperiment(context, id, limitFromFlags(flags, limit)), flags)
}

async function finish(
  context: RequestContext,
  begin: () => Promise<StartedExperiment>,
  flags: TrialFlags,
): Promise<Printed> {
  const minPass = minPassOf(flags.minPass)
  const { experiment, status } = await followExperiment(context, begin, flags, (ended: SelectionExperiment) =>
    selectionReportsOf(ended).map((variant) => successGate(variant, minPass)),
  )
  const report = selectionReportsOf(experiment)
  const isFinished = experiment.stop?.reason === 'finished'
  const json = selectionSummaryOf(experiment, report)
  const text = describe(experiment, report)
  if (!flags.suggest || !isFinished) return { json, text, status }

  const variant = experiment.spec.catalogs.length - 1
  const suggest = () => suggestRewrite(context, experiment.id, variant, never)
  try {
    const { experiment: scored } = await followExperiment<Selection, GradedDecision>(context, suggest, {})
    const scores = selectionReportsOf(scored)
    const words = `${text}\n\nA suggested rewrite, scored on cases that the model was not shown:\n\n${describe(scored, scores)}`
    return { json: { ...json, suggestion: selectionSummaryOf(scored, scores) }, text: words, status }
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    note(`No rewrite: ${error.message}`)
    return { json, text, status }
  }
}

export const trial = (file: string | undefined, flags: TrialFlags): Promise<Printed> =>
  withEngine(async (engine) => {
    if (flags.resume !== undefined && flags.estimate)
      throw new InputError('--estimate is for a new trial, not for --resume.')
    if (flags.resume !== undefined) return resume(engine, flags.resume, flags)
    if (file === undefined) throw new InputError('Name a file of cases, or try: turnscope trial sample')
    if (flags.write !== undefined) return writeCaseFile(engine, file, flags)

    const { scenario, variants, context } = await setUp(engine, file, flags)
    const cases = await casesIn(file, flags.answers)
    const instructions = await filedInstructions(flags.catalog, variants)
    const request = {
      ...(await requestOf(scenario, flags)),
      variants,
      instructions,
      cases: cases.map(({ given }) => given),
    }
    const spec = await selection.resolve(context, request).catch((error: unknown) => {
      const label = error instanceof CaseError && cases[error.place]?.label
      throw label ? new InputError(`${label} ${error.problem}`) : error
    })
    if (!flags.estimate)
      return finish(context, () => startExperiment(context, selection, spec, limitFromFlags(flags)), flags)
    return printedEstimate(estimateOf(selection.plan(spec)))
  })
