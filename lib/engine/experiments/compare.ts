import { z } from 'zod'
import { countTokens } from '../../cost/count-tokens'
import { sumOf } from '../../base/sum'
import { Approve, type Comparison, type GradedRun } from '../../experiments/compare/comparison'
import { taskChecksOf, type Design, isJudged, nameOf, type Task, variantNames } from '../../experiments/compare/design'
import { designOf, type LookUp, writeDesign } from '../../experiments/compare/design-file'
import { taskFrom, withOneSetup } from '../../experiments/compare/from-run'
import { isFresh } from '../../experiments/compare/fresh'
import { scenarioFor } from '../../experiments/compare/vary'
import { writeCompareReport } from '../../experiments/compare/write-report'
import { checkPrograms } from '../../experiments/command/check-design'
import { programsOf } from '../../experiments/command/programs'
import { type Redactor, redactorOf } from '../../redaction/secrets'
import { fillAll, referencesIn } from '../../tools/config/secret-references'
import { guess } from '../../experiments/budget'
import { triedModel } from '../../experiments/selection/plan-selection'
import { itemAt } from '../../experiments/selection/selection'
import { joinCosts } from '../../experiments/attempt'
import { InputError } from '../../base/input-error'
import { isPath } from '../../base/is-path'
import { parseWith } from '../../base/parse-with'
import { limitOf } from '../../policies/policy'
import { policiesIn } from '../../scenario/tool-policies'
import type { Scenario } from '../../scenario/scenario'
import type { ToolContract } from '../../scenario/tool'
import { besideModel } from '../../variants/with-variant'
import { ConsentError, secretsOf } from '../access'
import { checkToolNames } from './check-tool-names'
import { withServers } from './with-servers'
import { runTask } from './run-attempt'
import { type Engine, redactorFor, type RequestContext } from '../engine'
import { usesOf } from '../gate/gate'
import { openGate } from '../gate/open-gate'
import type { ExperimentKind } from './experiment-kind'
import { connectModel } from './selection'
import { offeredTools } from './trial-catalogs'
import { openScenario } from '../turns/open-scenario'
import { loadRun } from '../runs/runs'
import { findScenario } from '../setup/scenarios'
import { ownerOf } from '../team/caller'
import { requireTakeOver } from '../turns/may-continue'

/** What the estimate supposes of a turn. The limit goes by what attempts really cost. */
const GUESS = { calls: 3, observation: 10_000, output: 100, judging: 500 }

const CompareRequest = z.strictObject({ experiment: z.unknown(), approve: Approve })

export const storedScenarios =
  (engine: Engine): LookUp =>
  async (name) => {
    if (!isPath(name)) return findScenario(engine, name)
    throw new InputError(
      `The scenario is another file, ${name}, which only the command line can open. Join the two with: turnscope compare FILE --save JOINED.yaml`,
    )
  }

/** Tasks from the last turn of stored runs. One that ran under another set-up than `scenario` keeps its own. */
export async function tasksFromRuns(engine: Engine, ids: string[], given?: Scenario) {
  const made = []
  for (const id of ids) made.push(taskFrom(id, await loadRun(engine, id)))
  return withOneSetup(made, given)
}

/** One task for each set-up that the experiment uses. */
const setupsOf = ({ tasks, command }: Design): Task[] =>
  command ? [] : [...new Map(tasks.map((task) => [task.scenario, task])).values()]

export const scenariosOf = (design: Design): Scenario[] =>
  setupsOf(design).flatMap((task) => design.variants.map((variant) => scenarioFor(design, task, variant)))

export const judgeOf = (design: Design) => (isJudged(design) ? besideModel(design.scenario.model, design.judge) : null)

/** Also removes the variables that the design's programs name as `${NAME}`. */
function redactorOfDesign(context: RequestContext, design: Design): Redactor {
  const names = referencesIn(programsOf(design).flatMap(({ env }) => Object.values(env)))
  const own = redactorFor(context, scenariosOf(design))
  return redactorOf(() => [...own.keys(), ...names.flatMap((name) => secretsOf(context)(name) ?? [])])
}

const withoutSecrets = <Value>(context: RequestContext, design: Design, value: Value) =>
  redactorOfDesign(context, design).redact(value, { shapes: design.scenario.checks.secrets })

export function designFile(context: RequestContext, design: Design): string {
  const [secret] = withoutSecrets(context, design, design).removed
  if (secret)
    throw new InputError(
      `The experiment holds a secret (${secret}), and secrets are never saved. Remove it, then save.`,
    )
  return writeDesign(design)
}

export async function planComparison(context: RequestContext, design: Design, approve: Approve): Promise<Comparison> {
  checkPrograms(design)
  const programs = programsOf(design)
  const [secret] = withoutSecrets(context, design, programs).removed
  if (secret)
    throw new InputError(
      `A command holds a secret (${secret}), and secrets are never stored. Set it in the environment, or name it in "env" as \${NAME}.`,
    )
  const folder = programs.length > 0 || isFresh(design) ? (await openGate(context)).machine().folder : undefined
  const toolsOf = (scenario: Scenario) => withServers(context, { design, folder }, (own) => offeredTools(own, scenario))
  const names = variantNames(design.variants)
  const setupTokens = names.map(() => 0)
  for (const task of setupsOf(design)) {
    const tools: ToolContract[] = []
    for (const [index, variant] of design.variants.entries()) {
      const scenario = scenarioFor(design, task, variant)
      const refuse = (problem: string) => new InputError(`Variant ${names[index]}: ${problem}`)
      if (scenario.model.provider === 'scripted' && scenario.script.length === 0)
        throw refuse(
          'The scripted model has no rules for this scenario. Choose a real model in the model picker, or with --model.',
        )
      const offered = await toolsOf(scenario).catch((error: unknown) => {
        throw error instanceof InputError && !(error instanceof ConsentError) ? refuse(error.message) : error
      })
      const tokens = countTokens(scenario.system) + sumOf(offered, (tool) => tool.tokens)
      setupTokens[index] = Math.max(itemAt(setupTokens, index), tokens)
      tools.push(...offered)
    }
    const base = task.scenario ?? design.scenario
    const closed = await toolsOf({ ...base, checks: { ...base.checks, allowlist: false } })
    const own = design.tasks.filter((other) => other.scenario === task.scenario).flatMap(({ expect }) => expect)
    checkToolNames([...design.expect, ...own], [...tools, ...closed], base, approve)
  }

  const judge = judgeOf(design)
  if (judge?.provider === 'scripted')
    throw new InputError(
      'The scripted model cannot judge an answer. Name a real model as the judge, or use another check.',
    )
  const variants = design.variants.map((variant, index) => ({
    name: itemAt(names, index),
    model: design.command ? null : triedModel(besideModel(design.scenario.model, variant.model), Date.now()),
    setupTokens: itemAt(setupTokens, index),
  }))
  const spec = {
    name: nameOf(design),
    design,
    approve,
    variants,
    judge: judge && triedModel(judge, Date.now()),
    folder,
  }
  return withoutSecrets(context, design, spec).value
}

export const compare: ExperimentKind<Comparison, GradedRun> = {
  kind: 'compare',

  async resolve(context, request) {
    const { experiment, approve } = parseWith(CompareRequest, request, 'The request')
    return planComparison(context, await designOf(experiment, 'The experiment', storedScenarios(context)), approve)
  },

  plan({ name, design, variants, judge }) {
    const observed = design.variants.map((variant) =>
      Math.min(GUESS.observation, ...policiesIn(scenarioFor(design, {}, variant)).map(limitOf)),
    )
    const asked = design.tasks.map(({ earlier = [], message }) => countTokens([...earlier, message].join('\n')))
    return {
      name,
      shape: { variants: variants.length, cases: design.tasks.length, repeats: design.repeats },
      estimate(item) {
        const { model, setupTokens } = itemAt(variants, item.variant)
        const task = itemAt(design.tasks, item.case)
        // Nothing tells what a program will send. The runner goes by what its first attempts cost.
        if (!model) return { tokens: 0, costUsd: null }
        const calls = GUESS.calls * (1 + (task.earlier?.length ?? 0))
        const input = calls * (setupTokens + itemAt(asked, item.case)) + (calls - 1) * itemAt(observed, item.variant)
        const judged = taskChecksOf(design, task).flatMap((check) =>
          judge && check.judge ? guess(judge, GUESS.judging, GUESS.output) : [],
        )
        return judged.reduce(joinCosts, guess(model, input, calls * GUESS.output))
      },
    }
  },

  async connect(context, spec, id) {
    const { judge } = spec
    const scenarios = scenariosOf(spec.design)
    const gate = await openGate(context)
    const programs = programsOf(spec.design)
    gate.require(...scenarios.map(usesOf), { programs }, { models: judge ? [judge.choice] : [] })
    const row = await context.store.experiments.row(id)
    if (row && row.madeBy !== ownerOf(context))
      await requireTakeOver(context, `someone else's experiment, ${id}`, scenarios)
    for (const { env } of programs) fillAll(env, gate.machine().secrets)
    for (const scenario of scenarios) await withServers(context, spec, (own) => openScenario(own, scenario))
    const judging = judge && { model: judge, call: await connectModel(context, judge.choice, []) }
    const redactor = spec.folder === undefined ? context.redactor : redactorOfDesign(context, spec.design)
    return (item, signal, account) => {
      const { meter } = account
      const metered = judging && { ...judging, call: meter(judging.model, judging.call) }
      return runTask({ context: { ...context, meter, redactor }, spec, judging: metered, signal, account }, item)
    }
  },

  write: writeCompareReport,
}
