import stringify from 'safe-stable-stringify'
import { z } from 'zod'
import { BUILTIN_SCENARIOS } from '../../samples/builtin-scenarios'
import { SAMPLE_AGENT, SAMPLE_AGENT_SCRIPT } from '../../samples/sample-agent-script'
import { briefScenario } from '../../scenario/scenario-file'
import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { readYaml, withoutEmptyKeys } from '../../base/read-yaml'
import { writeYaml } from '../../base/write-yaml'
import { Scenario } from '../../scenario/scenario'
import { Design, isDesign, isJudged, NamedModel, Task, tasksOf } from './design'
import { Difference, differenceOf, withRecordings } from './shared-setup'

const MAX_MEGABYTES = 20

/** Finds a scenario that is given by name. */
export type LookUp = (name: string) => Promise<Scenario>

const WrittenTask = Task.extend(Difference.shape)
const WrittenTasks = tasksOf(WrittenTask)

/** An experiment as its file has it. */
export const WrittenDesign = Design.extend({
  model: NamedModel.optional(),
  tasks: WrittenTasks.min(1, 'expected at least one task'),
  reserve: WrittenTasks.optional(),
})

function wholeTask({ changes, recorded, ...task }: z.infer<typeof WrittenTask>, shared: Scenario, label: string): Task {
  if (!changes && !recorded) return task
  const changed = parseWith(Scenario, { ...(task.scenario ?? withoutModel(shared)), ...changes }, `${label}: changes`)
  return { ...task, scenario: recorded ? withRecordings(changed, recorded, label) : changed }
}

export const readData = (text: string, label: string): unknown => readYaml(text, label, MAX_MEGABYTES)

/** Parses an experiment. It starts nothing and calls nothing. */
export async function designOf(data: unknown, label: string, lookUp: LookUp): Promise<Design> {
  if (!isDesign(data)) throw new InputError(`${label} is not an experiment, which has "tasks" and "variants".`)
  const found = async (given: unknown) => (typeof given === 'string' ? lookUp(given) : given)
  const scenario = await found(data.scenario)
  const scripted = await found(data.scripted)
  const { model, ...design } = parseWith(WrittenDesign, withoutEmptyKeys({ ...data, scenario, scripted }, 2), label)
  const command = design.command ?? (data.scenario === undefined ? design.variants[0]?.command : undefined)
  if (command && Object.keys(brief(design.scenario)).length > 1)
    throw new InputError(`${label} has both "command" and "scenario". Keep the one that is its agent.`)
  const whole = (tasks: z.infer<typeof WrittenTasks>, noun: string) =>
    tasks.map((task, index) => wholeTask(task, design.scenario, `${label}, ${noun} ${index + 1}`))
  return {
    ...design,
    command,
    scenario: { ...design.scenario, model: model ?? design.scenario.model },
    tasks: whole(design.tasks, 'task'),
    ...(design.reserve && { reserve: whole(design.reserve, 'reserve task') }),
  }
}

const withoutModel = (scenario: Scenario): Scenario => ({ ...scenario, model: Scenario.parse({}).model })
const brief = (scenario: Scenario) => briefScenario(withoutModel(scenario))
const lone = <Item>(items: Item[] | undefined) => (items && items.length < 2 ? items[0] : items)

/** A task's own scenario is written as what differs from the shared one, unless it is shorter whole. */
function writtenTask({ scenario: own, ...task }: Task, shared: Scenario) {
  const difference = own && differenceOf(withoutModel(own), withoutModel(shared))
  const whole = { scenario: own && brief(own) }
  const isShorter = difference && JSON.stringify(difference).length < JSON.stringify(whole).length
  return { ...task, expect: lone(task.expect), ...(isShorter ? difference : whole) }
}

/** A built-in scenario that was not changed is written as its id. */
function writtenScenario(scenario: Scenario) {
  const own = stringify(withoutModel(scenario))
  const [id] =
    [...BUILTIN_SCENARIOS, [SAMPLE_AGENT, SAMPLE_AGENT_SCRIPT] as const].find(
      ([, builtin]) => stringify(builtin) === own,
    ) ?? []
  return id ?? brief(scenario)
}

/** YAML with the long parts last. */
export function writeDesign(design: Design): string {
  const { command, setup, env, cwd, caps } = design
  const { version, name, scenario, repeats, acceptableLoss, judge, variants, expect, tasks, reserve } = design
  const hasModel =
    (!command || isJudged(design)) && stringify(scenario.model) !== stringify(withoutModel(scenario).model)
  const written = {
    version,
    name,
    command,
    fresh: design.fresh,
    setup,
    env,
    cwd,
    caps,
    model: hasModel ? scenario.model : undefined,
    judge,
    repeats,
    acceptableLoss,
    variants: variants.map((variant) => ({ ...variant, policy: lone(variant.policy) })),
    expect: lone(expect),
    tasks: tasks.map((task) => writtenTask(task, scenario)),
    reserve: reserve?.length ? reserve.map((task) => writtenTask(task, scenario)) : undefined,
    scenario: command ? undefined : writtenScenario(scenario),
    scripted: design.scripted && writtenScenario(design.scripted),
  }
  return writeYaml(written)
}
