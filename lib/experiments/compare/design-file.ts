import stringify from 'safe-stable-stringify'
import { BUILTIN_SCENARIOS } from '../../samples/builtin-scenarios'
import { briefScenario } from '../../scenario/scenario-file'
import { InputError } from '../../base/input-error'
import { parseWith } from '../../base/parse-with'
import { readYaml, withoutEmptyKeys } from '../../base/read-yaml'
import { writeYaml } from '../../base/write-yaml'
import { Scenario } from '../../scenario/scenario'
import { Design, isDesign, NamedModel, type Task } from './design'

const MAX_MEGABYTES = 20

/** Finds a scenario that is given by name. */
export type LookUp = (name: string) => Promise<Scenario>

const Written = Design.extend({ model: NamedModel.optional() })

export const readData = (text: string, label: string): unknown => readYaml(text, label, MAX_MEGABYTES)

/** Parses an experiment. It starts nothing and calls nothing. */
export async function designOf(data: unknown, label: string, lookUp: LookUp): Promise<Design> {
  if (!isDesign(data)) throw new InputError(`${label} is not an experiment, which has "tasks" and "variants".`)
  const scenario = typeof data.scenario === 'string' ? await lookUp(data.scenario) : data.scenario
  const { model, ...design } = parseWith(Written, withoutEmptyKeys({ ...data, scenario }, 2), label)
  return { ...design, scenario: { ...design.scenario, model: model ?? design.scenario.model } }
}

const withoutModel = (scenario: Scenario): Scenario => ({ ...scenario, model: Scenario.parse({}).model })
const brief = (scenario: Scenario) => briefScenario(withoutModel(scenario))
const lone = <Item>(items: Item[] | undefined) => (items && items.length < 2 ? items[0] : items)
const writtenTask = (task: Task) => ({
  ...task,
  expect: lone(task.expect),
  scenario: task.scenario && brief(task.scenario),
})

/** YAML with the long parts last. A built-in scenario that was not changed is written as its id. */
export function writeDesign(design: Design): string {
  const { version, name, scenario, repeats, acceptableLoss, judge, variants, expect, tasks, reserve } = design
  const own = stringify(withoutModel(scenario))
  const [id] = [...BUILTIN_SCENARIOS].find(([, builtin]) => stringify(builtin) === own) ?? []
  const written = {
    version,
    name,
    model: stringify(scenario.model) === stringify(withoutModel(scenario).model) ? undefined : scenario.model,
    judge,
    repeats,
    acceptableLoss,
    variants: variants.map((variant) => ({ ...variant, policy: lone(variant.policy) })),
    expect: lone(expect),
    tasks: tasks.map(writtenTask),
    reserve: reserve?.length ? reserve.map(writtenTask) : undefined,
    scenario: id ?? brief(scenario),
  }
  return writeYaml(written)
}
