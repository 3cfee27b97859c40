import stringify from 'safe-stable-stringify'
import { InputError } from '../base/input-error'
import { parseWith } from '../base/parse-with'
import { readYaml, withoutEmptyKeys } from '../base/read-yaml'
import { writeYaml } from '../base/write-yaml'
import { Scenario } from './scenario'

const MAX_MEGABYTES = 20

/** Reads a scenario from YAML or JSON. It starts nothing and calls nothing. */
export function readScenario(text: string, label: string): Scenario {
  const data = readYaml(text, label, MAX_MEGABYTES)
  if (data === null) throw new InputError(`${label} is empty. A scenario needs at least one setting, such as "name".`)
  return parseWith(Scenario, withoutEmptyKeys(data, 1), label)
}

/** The settings that are not at their defaults. */
export function briefScenario(scenario: Scenario): Record<string, unknown> {
  const defaults: Record<string, unknown> = Scenario.parse({})
  const kept = Object.entries(Scenario.parse(scenario)).filter(
    ([key, value]) => key === 'version' || stringify(value) !== stringify(defaults[key]),
  )
  return Object.fromEntries(kept)
}

export const writeScenario = (scenario: Scenario): string => writeYaml(briefScenario(scenario))
