import stringify from 'safe-stable-stringify'
import { BUILTIN_SCENARIOS } from '../../samples/builtin-scenarios'
import { briefScenario } from '../../scenario/scenario-file'
import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { readYaml, withoutEmptyKeys } from '../../base/read-yaml'
import { writeYaml } from '../../base/write-yaml'
import { Scenario } from '../../scenario/scenario'
import { Design, isDesign, isJudged, NamedModel, type Task } from './design'

const MAX_MEGABYTES = 20

/** Finds a scenario that is given by name. */
export type LookUp = (name: string) => Promise<Scenario>

const Written = Design.extend({ model: NamedModel.optional() })

export const readData = (text: string, label: string): unknown => readYaml(text, label, MAX_MEGABYTES)

/** Parses an experiment. It starts nothing and calls nothing. */
export async function designOf(data: unknown, label: string, lookUp: LookUp): Promise<Design> {
  if (!isDesign(data)) throw new InputError(`${label} is not an experiment, which has "tasks" and "variants".`)
  const found = async (given: unknown) => (typeof given === 'string' ? lookUp(given) : given)
  const [scenario, scripted] = [await found(data.scenario), await found(data.scripted)]
  const { model, ...design } = parseWith(Written, withoutEmptyKeys({ ...data, scenario, scripted }, 2), label)
  const command = design.command ?? (data.scenario === undefined ? design.variants[0]?.command : undefined)
  if (command && Object.keys(brief(design.scenario)).length > 1)
    throw new InputError(`${label} has both "command" and "scenario". Keep the one that is its agent.`)
  return { ...design, command, scenario: { ...design.scenario, model: model ?? design.scenario.model } }
}

const withoutModel = (scenario: Scenario): Scenario => ({ ...scenario, model: Scenario.parse({}).model })
const brief = (scenario: Scenario) => briefScenario(withoutModel(scenario))
const lone = <Item>(items: Item[] | undefined) => (items && items.length < 2 ? items[0] : items)
const writtenTask = (task: Task) => ({
  ...task,
  expect: lone(task.expect),
  scenario: task.scenario && brief(task.scenario),
})

/** A built-in scenario that was not changed is written as its id. */
function writtenScenario(scenario: Scenario) {
  const own = stringify(withoutModel(scenario))
  const [id] = [...BUILTIN_SCENARIOS].find(([, builtin]) => stringify(builtin) === own) ?? []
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
    tasks: tasks.map(writtenTask),
    reserve: reserve?.length ? reserve.map(writtenTask) : undefined,
    scenario: command ? undefined : writtenScenario(scenario),
    scripted: design.scripted && writtenScenario(design.scripted),
  }
  return writeYaml(written)
}
