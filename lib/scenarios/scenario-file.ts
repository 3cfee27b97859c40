import stringify from 'safe-stable-stringify'
import YAML from 'yaml'
import { InputError } from '../text/input-error'
import { parseWith } from '../text/parse-with'
import { readYaml, withoutEmptyKeys } from '../text/read-yaml'
import { Scenario } from '../trace/setup/scenario'

const MAX_MEGABYTES = 20

/** Reads a scenario from YAML or JSON. It starts nothing and calls nothing. */
export function readScenario(text: string, label: string): Scenario {
  const data = readYaml(text, label, MAX_MEGABYTES)
  if (data === null) throw new InputError(`${label} is empty. A scenario needs at least one setting, such as "name".`)
  return parseWith(Scenario, withoutEmptyKeys(data, 1), label)
}

/** YAML with the settings that are at their defaults left out. */
export function writeScenario(scenario: Scenario): string {
  const defaults: Record<string, unknown> = Scenario.parse({})
  const kept = Object.entries(Scenario.parse(scenario)).filter(
    ([key, value]) => key === 'version' || stringify(value) !== stringify(defaults[key]),
  )
  const tidy = JSON.stringify(Object.fromEntries(kept))
  return YAML.stringify(JSON.parse(tidy), { lineWidth: 110 })
}
